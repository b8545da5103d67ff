// Every integer intrinsic, and those on packed halves and bytes, on all pairs of edge values.
#include "table.h"

const int n = 16;
__device__ unsigned words[n] = {
    0,          1,          0xffffffff, 0x80000000, 0x7fffffff, 0x80808080, 0x7f7f7f7f, 0x80008000,
    0x7fff0001, 0xff01fe02, 0x12345678, 0xdeadbeef, 0x00ffc081, 33,         0x8001ffff, 0x00800000};

#define ONE(name) ROW(name##2(a)) ROW(name##4(a))
#define TWO(name) ROW(name##2(a, b)) ROW(name##4(a, b))
#define SIGNS(name) TWO(name##s) TWO(name##u)
// clang-format off
#define COMPARE(name) \
  TWO(name##eq) TWO(name##ne) SIGNS(name##lt) SIGNS(name##le) SIGNS(name##gt) SIGNS(name##ge)
#define THREE(name) \
  ROW(name##_s32(a, b, c)) ROW(name##_u32(a, b, c)) ROW(name##_s32_relu(a, b, c)) \
  ROW(name##_s16x2(a, b, c)) ROW(name##_u16x2(a, b, c)) ROW(name##_s16x2_relu(a, b, c))
#define PICK(pick) \
  THREE(__vi##pick##3) THREE(__viadd##pick) \
  ROW(__vi##pick##_s32_relu(a, b)) ROW(__vi##pick##_s16x2_relu(a, b)) \
  ROW(__vib##pick##_s32(a, b, &p)) ROW(p) ROW(__vib##pick##_u32(a, b, &p)) ROW(p) \
  ROW(__vib##pick##_s16x2(a, b, &p, &q)) ROW(2 * p + q) \
  ROW(__vib##pick##_u16x2(a, b, &p, &q)) ROW(2 * p + q)
// clang-format on

__global__ void evaluate() {
  unsigned t = threadIdx.x, a = words[t % n], b = words[t / n], c = words[(t + t / n * 3) % n];
  int i = a, j = b, k = c, row = 0;
  unsigned long long u = (unsigned long long)a << 32 | b, v = (unsigned long long)c << 32 | a;
  long long l = u, m = v;
  bool p, q;
  char4 bytes = make_char4(a, b, c, t);
  uchar4 ubytes = make_uchar4(c, a, t, b);
  // clang-format off
  ROW(__popc(a)) ROW(__popcll(u)) ROW(__clz(i)) ROW(__clzll(l)) ROW(__ffs(i)) ROW(__ffsll(l))
  ROW(__brev(a)) ROW(__brevll(u)) ROW(__byte_perm(a, b, c)) ROW(__fns(a, t % 32, (int)t / 32 - 4))
  ROW(__nv_bswap16(a)) ROW(__nv_bswap32(a)) ROW(__nv_bswap64(u))
  ROW(__mul24(i, j)) ROW(__umul24(a, b)) ROW(__mulhi(i, j)) ROW(__umulhi(a, b))
  ROW(__mul64hi(l, m)) ROW(__umul64hi(u, v)) ROW(__sad(i, j, c)) ROW(__usad(a, b, c))
  ROW(__hadd(i, j)) ROW(__rhadd(i, j)) ROW(__uhadd(a, b)) ROW(__urhadd(a, b))
  ROW(__funnelshift_l(a, b, t / 5)) ROW(__funnelshift_lc(a, b, t / 5))
  ROW(__funnelshift_r(a, b, t / 5)) ROW(__funnelshift_rc(a, b, t / 5))
  ROW(min(i, j)) ROW(max(a, b)) ROW(min(i, b)) ROW(max(l, m)) ROW(min(u, m)) ROW(ullmax(u, v))
  ROW(abs(i | 1)) ROW(llabs(l | 1))
  ROW(__dp4a(i, j, k)) ROW(__dp4a(a, b, c)) ROW(__dp4a(bytes, bytes, k)) ROW(__dp4a(ubytes, ubytes, c))
  ROW(__dp2a_lo(i, j, k)) ROW(__dp2a_lo(a, b, c)) ROW(__dp2a_hi(i, j, k)) ROW(__dp2a_hi(a, b, c))
  ROW(__dp2a_lo(make_short2(a, b), bytes, k)) ROW(__dp2a_hi(make_ushort2(a, b), ubytes, c))

  ONE(__vabs) ONE(__vabsss) ONE(__vneg) ONE(__vnegss) TWO(__vadd) TWO(__vaddss) TWO(__vaddus)
  TWO(__vsub) TWO(__vsubss) TWO(__vsubus) TWO(__vhaddu) SIGNS(__vabsdiff) SIGNS(__vavg)
  SIGNS(__vmin) SIGNS(__vmax) SIGNS(__vsad) COMPARE(__vcmp) COMPARE(__vset) PICK(min) PICK(max)
  // clang-format on
}

int main() {
  evaluate<<<1, n * n>>>();
  printDigests();
}
