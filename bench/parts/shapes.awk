# Writes PTX that grows in one way.
#
# usage: awk -v shape=NAME -v n=COUNT -f shapes.awk
function each(line,   i, text) {
  for (i = 1; i <= n; i++) {
    text = line
    gsub(/#/, i, text)
    gsub(/</, i - 1, text)
    gsub(/>/, i + 1, text)
    gsub(/~/, n + 1 - i, text)
    print text
  }
}

function start(heading) {
  print heading " {"
  printf ".reg .b32 %%r<%d>; .reg .b64 %%a<%d>; .reg .pred %%p;\n", n + 2, n + 2
  print "mov.u32 %r0, %tid.x; cvt.u64.u32 %a0, %r0; setp.eq.u32 %p, %r0, 0;"
}

function kernel(line) {
  start(".entry k()")
  each(line)
}

BEGIN {
  print ".version 8.0\n.target sm_80\n.address_size 64"
  if (shape == "kernels") {
    each(".const .u32 c#; .entry k#() { .reg .b32 r; ld.const.u32 r, [c#]; st.u32 [0], r; }")
    start(".entry k()")
  } else if (shape == "instructions") {
    kernel("mad.lo.u32 %r0, %r0, %r0, #;")
  } else if (shape == "labels") {
    kernel("@%p bra L#; add.u32 %r0, %r0, #; L#:")
  } else if (shape == "exits") {
    kernel("add.u32 %r0, %r0, #; @%p bra END;")
    print "END:"
  } else if (shape == "cases") {
    kernel("@%p bra L#;")
    each("L#:")
  } else if (shape == "registers") {
    kernel("ld.u32 %r#, [%a0+#];")
    each("add.u32 %r0, %r0, %r#;")
  } else if (shape == "variables") {
    each(".global .u32 v# = #;")
    kernel("st.global.u32 [v#], %r0;")
  } else if (shape == "addresses") {
    kernel("add.u64 %a#, %a<, 4; st.u32 [%a#], %r0;")
  } else if (shape == "moves") {
    kernel("add.f32 %r#, %r0, %r0;")
    print "AGAIN: st.u32 [%a0], %r1;"
    each("mov.b32 %r#, %r>;")
    print "ld.u32 %r" n + 1 ", [%a0]; @%p bra AGAIN;"
  } else if (shape == "loops") {
    kernel("L#: add.u32 %r0, %r0, #; @%p bra L#;")
  } else if (shape == "nested_loops") {
    kernel("L#: add.u32 %r#, %r0, #;")
    each("add.u32 %r0, %r0, %r~; @%p bra L~;")
  } else if (shape == "calls") {
    print ".func f0() {}"
    each(".func f#() { call f<; }")
    kernel("call f#;")
  } else if (shape == "recursion") {
    start(".func f()")
    each("add.u32 %r#, %r<, 1; call f; st.u32 [%a0], %r#;")
    print "}"
    start(".entry k()")
    print "call f;"
  }
  print "st.u32 [%a0], %r0; }"
}
