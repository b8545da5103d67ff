// The rewriter's rules. Each looks at the tokens around one that may start its pattern, and
// replaces some of them. What lies between tokens is kept, and with it every line end.
#include "cc/rewrite.h"

#include <stdlib.h>

#include "cc/cccl.h"
#include "cc/diagnostics.h"
#include "cc/references.h"

typedef struct {
  const SourceFile *file;
  const RewriteFacts *facts;
  const char **replacements; // one for each token; null leaves it alone
  bool changed;
} Rewriter;

static void replace(Rewriter *rewriter, const Token *token, const char *text) {
  rewriter->replacements[token - rewriter->file->tokens] = text;
  rewriter->changed = true;
}

static bool ends_text(const Token *token) {
  return token->kind == TOKEN_END || token->kind == TOKEN_DIRECTIVE_END;
}

static int depth_change(const Token *token) {
  return token_is(token, "( [ {") - token_is(token, ") ] }");
}

static bool is_three(const Token *token, const char *character) {
  return token_is(token, character) && token_is(token + 1, character) &&
         token_is(token + 2, character);
}

// Three of < in a row are C++ only in operator<< <T>.
static bool opens_launch(const Token *token) {
  return is_three(token, "<") && !token_is(token - 1, "operator <");
}

// The last three of > before the arguments; earlier ones close templates in the configuration.
static const Token *find_launch_close(const Token *token) {
  const Token *close = NULL;
  for (int depth = 0; depth >= 0 && !ends_text(token); depth += depth_change(token++)) {
    if (depth) continue;
    if (token_is(token, ";") || opens_launch(token)) break;
    if (is_three(token, ">") && !token_is(token + 3, ">")) close = token;
  }
  return close;
}

static void join_three(Rewriter *rewriter, const Token *token, const char *first,
                       const char *last) {
  if (token[2].text == token->text + 2) return;
  replace(rewriter, token, first);
  replace(rewriter, token + 1, "");
  replace(rewriter, token + 2, last);
}

// kernel << <grid, block >> > (...), as Visual Studio formats it.
static void join_launch_brackets(Rewriter *rewriter, const Token *token) {
  const Token *close = opens_launch(token) ? find_launch_close(token + 3) : NULL;
  if (!close) return;
  join_three(rewriter, token, "<<<", "");
  join_three(rewriter, close, "", ">>>");
}

// kernel<<<{2, 2}, {16, 16}>>>(...)
static void name_braced_shapes(Rewriter *rewriter, const Token *token) {
  const Token *close = opens_launch(token) ? find_launch_close(token + 3) : NULL;
  for (int depth = 0; close && token < close; depth += depth_change(token++))
    if (!depth && token_is(token, "{") && token_is(token - 1, "< ,"))
      replace(rewriter, token, "dim3{");
}

// __shared__ alignas(16) float tile[64]. Unlike alignas, _Alignas may stand among the specifiers.
static void allow_late_alignas(Rewriter *rewriter, const Token *token) {
  if (token_is(token - 1, "__shared__ __device__ __constant__ __managed__ extern static"))
    replace(rewriter, token, "_Alignas");
}

// Whether what follows a % is a name, and not an operand such as 0, h0 or l[label].
static bool names_register(const char *text) {
  bool letter = (*text | 0x20) >= 'a' && (*text | 0x20) <= 'z';
  return letter && text[1] != '[' && !(text[1] >= '0' && text[1] <= '9');
}

static void double_register_percents(Rewriter *rewriter, const Token *string) {
  Text doubled = {0};
  for (const char *at = string->text; at < string->text + string->length; at++) {
    if (starts_with(at, "%%"))
      text_append(&doubled, at++, 1);
    else if (*at == '%' && names_register(at + 1))
      text_add(&doubled, "%");
    text_append(&doubled, at, 1);
  }
  if (doubled.length > string->length) replace(rewriter, string, string_take(&doubled));
  text_free(&doubled);
}

// asm("mov.u32 %0, %laneid;" : "=r"(lane)). With no operands, clang wants the single % too.
static void escape_asm_registers(Rewriter *rewriter, const Token *token) {
  do token++;
  while (token_is(token, "volatile __volatile __volatile__"));
  if (!token_is(token++, "(")) return;
  const Token *end = token;
  while (end->kind == TOKEN_STRING || end->kind == TOKEN_NAME) end++;
  if (!token_is(end, ":")) return;
  for (; token < end; token++)
    if (token->kind == TOKEN_STRING) double_register_percents(rewriter, token);
}

static const Token *after_brackets(const Token *token) {
  int depth = 0;
  do depth += depth_change(token++);
  while (depth > 0 && token->kind != TOKEN_END);
  return token;
}

static const char *spelling(const Token *token) { return string_copy(token->text, token->length); }

static unsigned line_of(const Rewriter *rewriter, const Token *token) {
  unsigned line = 1;
  for (const char *at = rewriter->file->text; at < token->text; at++) line += *at == '\n';
  return line;
}

// Whether clang met the fault on any line from the first token's to the last's.
static bool has_fault_within(const Rewriter *rewriter, const Token *first, const Token *last,
                             Fault fault) {
  const Words *places = &rewriter->facts->places[fault];
  const char *file = rewriter->file->real_path;
  for (size_t i = 0; i < places->count; i++) {
    if (!starts_with(places->items[i], file) || places->items[i][strlen(file)] != ':') continue;
    unsigned long line = strtoul(places->items[i] + strlen(file) + 1, NULL, 10);
    if (line >= line_of(rewriter, first) && line <= line_of(rewriter, last)) return true;
  }
  return false;
}

// Whether clang pointed at this very token.
static bool has_fault_at(const Rewriter *rewriter, const Token *token, Fault fault) {
  const Words *places = &rewriter->facts->places[fault];
  if (!places->count) return false;
  const char *start = token->text;
  while (start > rewriter->file->text && start[-1] != '\n') start--;
  return words_have(places, string_printf("%s:%u:%td", rewriter->file->real_path,
                                          line_of(rewriter, token), token->text - start + 1));
}

static bool has_fault(const Rewriter *rewriter, const Token *token, Fault fault) {
  return has_fault_within(rewriter, token, token, fault);
}

// Returns the semicolon of a plain declaration that clang has rejected, and its variables' names.
static const Token *read_constructed(const Rewriter *rewriter, const Token *token, Words *names) {
  bool rejected = false;
  for (int templates = 0; !token_is(token, ";"); token = after_brackets(token)) {
    if (ends_text(token) || token_is(token, "= { } extern")) return NULL;
    templates += token_is(token, "<") - token_is(token, ">");
    if (templates || token->kind != TOKEN_NAME || !token_is(token + 1, "[ , ;")) continue;
    words_add(names, spelling(token));
    rejected |= has_fault(rewriter, token, FAULT_CONSTRUCTED);
  }
  return rejected ? token : NULL;
}

// __shared__ Complex tile[16], whose constructor nvcc leaves out. So does a union that holds it.
static void skip_shared_constructors(Rewriter *rewriter, const Token *token) {
  if (!rewriter->facts->places[FAULT_CONSTRUCTED].count) return;
  while (!ends_text(token - 1) && !token_is(token - 1, "; { }")) token--;
  Words names = {0};
  const Token *end = read_constructed(rewriter, token, &names);
  if (!end) return;

  const char *storage = string_printf("%s_storage", names.items[0]);
  for (const Token *part = token; part < end; part++)
    if (token_is(part, "__shared__ __device__ static")) replace(rewriter, part, "");
  const char *first = rewriter->replacements[token - rewriter->file->tokens];
  replace(rewriter, token,
          string_printf("union %s { __device__ %s() {} __device__ ~%s() {} struct { %s", storage,
                        storage, storage, first ? first : spelling(token)));
  Text rest = {0};
  text_printf(&rest, "; } held; }; __shared__ union %s %s;", storage, storage);
  for (size_t i = 0; i < names.count; i++)
    text_printf(&rest, " constexpr auto &%s = %s.held.%s;", names.items[i], storage,
                names.items[i]);
  replace(rewriter, end, string_take(&rest));
}

static bool begins_declaration(const Token *token) {
  return ends_text(token - 1) || token_is(token - 1, "; { }") ||
         (token_is(token - 1, ":") && token_is(token - 2, "public protected private"));
}

static const Token *after_template_heads(const Token *token) {
  while (token_is(token, "template") && token_is(token + 1, "<")) {
    token++;
    int depth = 0;
    do depth += token_is(token, "<") - token_is(token, ">");
    while (!ends_text(token++) && depth);
    if (depth) return token - 1;
  }
  return token_is(token, "extern") && token[1].kind == TOKEN_STRING ? token + 2 : token;
}

// float Vector::length() { ... }, which the class declares __host__ __device__, or the other way
// about. nvcc merges the two, where clang sees two functions.
static void repeat_qualifiers(Rewriter *rewriter, const Token *parenthesis) {
  Fault fault =
      has_fault(rewriter, parenthesis, FAULT_UNQUALIFIED) ? FAULT_UNQUALIFIED : FAULT_UNMATCHED;
  if (parenthesis->in_directive || !rewriter->facts->is_cuda ||
      !has_fault(rewriter, parenthesis, fault))
    return;
  const Token *token = parenthesis;
  while (!begins_declaration(token)) token--;
  // Anything deeper is a statement in a body that shares the line.
  if (token_is(token - 1, "{ ;") && has_fault(rewriter, token - 1, fault)) return;
  token = after_template_heads(token);
  const char *qualifiers = fault == FAULT_UNQUALIFIED ? "__host__ __device__" : "__device__";
  if (token->kind == TOKEN_NAME || token_is(token, "~"))
    replace(rewriter, token, string_printf("%s %s", qualifiers, spelling(token)));
}

// __host__ __device__ void print() { std::cout << x; }, which nvcc allows until a kernel calls it.
// So does clang, if the function is inline; but the host's copy must stay visible to other files.
static void defer_device_copy(Rewriter *rewriter, const Token *token) {
  bool is_lambda = token_is(token - 1 - token_is(token - 1, "__device__"), "] )");
  if (!rewriter->facts->places[FAULT_CALLS_HOST].count || token->in_directive || is_lambda) return;
  const Token *body = token;
  while (body->kind != TOKEN_END && !token_is(body, "; { }")) body = after_brackets(body);
  if (!token_is(body, "{") ||
      !has_fault_within(rewriter, token, after_brackets(body) - 1, FAULT_CALLS_HOST))
    return;
  replace(rewriter, token, "CUEMU_INLINE_ON_DEVICE __host__");
}

// __device__ __shared__ int total, inside a function.
static void drop_device_beside_shared(Rewriter *rewriter, const Token *token) {
  if (!token->in_directive &&
      (token_is(token - 1, "__shared__") || token_is(token + 1, "__shared__")))
    replace(rewriter, token, "");
}

// extern __shared__ float tile[256], which nvcc takes for a definition.
static void define_sized_extern(Rewriter *rewriter, const Token *token) {
  const Token *end = token;
  for (; !ends_text(end) && !token_is(end, ";"); end++)
    if (token_is(end, "[") && token_is(end + 1, "]")) return;
  if (has_fault_within(rewriter, token, end, FAULT_SIZED_EXTERN)) replace(rewriter, token, "");
}

// int counts[n] = {0};
static void clear_variable_array(Rewriter *rewriter, const Token *bracket) {
  const Token *name = bracket - 1, *equals = bracket;
  if (name->kind != TOKEN_NAME || !has_fault(rewriter, name, FAULT_ZEROED_ARRAY)) return;
  while (token_is(equals, "[")) equals = after_brackets(equals);
  if (!token_is(equals, "=") || !token_is(equals + 1, "{")) return;
  const Token *end = after_brackets(equals + 1);
  bool has_zero = false;
  for (const Token *part = equals + 1; part < end; part++) {
    if (!token_is(part, "{ } 0 0. 0.0 0.f 0.0f 0u false")) return;
    has_zero |= !token_is(part, "{ }");
  }
  if (!has_zero || !token_is(end, ";")) return;
  for (; equals < end; equals++) replace(rewriter, equals, "");
  replace(rewriter, end,
          string_printf("; __builtin_memset(%s, 0, sizeof %s);", spelling(name), spelling(name)));
}

// auto position = threadIdx, which must be a uint3 of its own, and not our stand-in.
static void copy_builtin_variable(Rewriter *rewriter, const Token *token) {
  if (!token_is(token - 1, "=") || !token_is(token + 1, ";")) return;
  const Token *start = token - 1;
  while (!begins_declaration(start) && !token_is(start, "auto")) start--;
  if (token_is(start, "auto") && !token_is(start + 1, "&") && rewriter->facts->is_cuda)
    replace(rewriter, token, string_printf("::cuemu_detail::value_of(%s)", spelling(token)));
}

// Whether <, >, <= or >= starts here, and not a shift or an arrow.
static bool is_ordering(const Token *token) {
  return token_is(token, "< >") && !token_is(token - 1, "< -") && !token_is(token + 1, "< >") &&
         !(token_is(token - 1, ">") && token[-1].text + 1 == token->text);
}

// if (pointer > 0). The line's other comparisons with 0 keep their meaning; see null_order.h.
static void order_with_null(Rewriter *rewriter, const Token *zero) {
  if (!rewriter->facts->is_cuda || !rewriter->facts->places[FAULT_ORDERED_NULL].count) return;
  const Token *before = zero - 1 - token_is(zero - 1, "=");
  bool is_right = is_ordering(before) && token_is(zero + 1, ") ; & | ?");
  bool is_left =
      is_ordering(zero + 1) &&
      (token_is(zero - 1, "( return") || (token_is(zero - 1, "& |") && token_is(zero - 2, "& |")));
  if ((is_left || is_right) && has_fault(rewriter, zero, FAULT_ORDERED_NULL))
    replace(rewriter, zero, "(::cuemu_detail::Zero{})");
}

// 1u << 32; see wide_shift.h.
static void widen_shift(Rewriter *rewriter, const Token *token) {
  if (!rewriter->facts->is_cuda || token[1].text != token->text + 1 ||
      *token[1].text != *token->text || token_is(token + 2, "=") ||
      !has_fault_at(rewriter, token, FAULT_WIDE_SHIFT))
    return;
  char side = *token->text;
  replace(rewriter, token, string_printf("%c%c ::cuemu_detail::WideShift() %c", side, side, side));
}

// main() { ... }
static void give_main_a_type(Rewriter *rewriter, const Token *token) {
  const Token *before = token - 1;
  while (before->in_directive) before--;
  if (!token->in_directive && (before->kind == TOKEN_END || token_is(before, "; }")) &&
      token_is(token + 1, "(") && token_is(after_brackets(token + 1), "{"))
    replace(rewriter, token, "int main");
}

static bool is_in_parentheses(const Token *token) {
  for (int depth = 0; token->kind != TOKEN_END; token--)
    if (!token->in_directive && (depth += token_is(token, "(") - token_is(token, ")")) > 0)
      return true;
  return false;
}

// #pragma unroll before something other than a loop, or in what may be a macro's argument. It is
// only ever a hint.
static void drop_stray_unroll(Rewriter *rewriter, const Token *token) {
  if (!token->in_directive || !token_is(token - 1, "pragma") || !token_is(token - 2, "#")) return;
  const Token *next = token;
  while (next->in_directive) next++;
  if (token_is(next, "for while do") && !is_in_parentheses(token)) return;
  for (token -= 2; !ends_text(token); token++) replace(rewriter, token, "");
}

// A header that could only come from a toolkit that has put its files in the system's folders.
// clang quotes the name that it cannot find, and stops.
static void refuse_include(Rewriter *rewriter, const Token *token) {
  const Token *header = token + 1;
  if (header->kind != TOKEN_HEADER || memchr(header->text, '\n', header->length)) return;
  const char *name = header_name(header);
  if (words_have(&rewriter->facts->refused_headers, name))
    replace(rewriter, header,
            string_printf("<%s (%s)>", name,
                          is_cccl_header(name)
                              ? cccl_problem()
                              : "cuemu lacks it; CUEMU_FRONTEND=nvcc uses NVIDIA's"));
}

// #ifdef __NVCC__, in a file whose author knew of no other CUDA compiler. One that names another,
// or is part of CCCL, tells them apart on purpose.
static void pass_for_nvcc(Rewriter *rewriter, const Token *token) {
  static const char *const signs[] = {"__clang__", "__CUDA__", "__CUEMU__", "_CCCL_"};
  if (!token->in_directive || token_is(token - 1, "define undef")) return;
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (strstr(rewriter->file->text, signs[i])) return;
  replace(rewriter, token, "__CUDACC__");
}

// texture<float, 2> image;
static void put_reference_on_device(Rewriter *rewriter, const Token *token) {
  if (rewriter->facts->uses_references && declares_reference(token))
    replace(rewriter, token, string_printf("__device__ %s", spelling(token)));
}

static const struct {
  const char *first_tokens;
  void (*apply)(Rewriter *rewriter, const Token *token);
} rules[] = {
    {"<", join_launch_brackets},
    {"<", name_braced_shapes},
    {"__host__", defer_device_copy},
    {"__device__", drop_device_beside_shared},
    {"extern", define_sized_extern},
    {"[", clear_variable_array},
    {"alignas", allow_late_alignas},
    {"asm __asm __asm__", escape_asm_registers},
    {"__shared__", skip_shared_constructors},
    {"(", repeat_qualifiers},
    {"threadIdx blockIdx blockDim gridDim", copy_builtin_variable},
    {"0 NULL", order_with_null},
    {"< >", widen_shift},
    {"main", give_main_a_type},
    {"unroll", drop_stray_unroll},
    {"include", refuse_include},
    {"__NVCC__", pass_for_nvcc},
    {"texture surface", put_reference_on_device},
};

static const struct {
  Fault fault;
  DiagnosticPart part;
  const char *words;
} symptoms[] = {
    {FAULT_CONSTRUCTED, AT_HEADLINE, "initialization is not supported for __shared__ variables"},
    {FAULT_UNQUALIFIED, AT_HEADLINE, "' cannot overload __host__ __device__ function"},
    {FAULT_UNQUALIFIED, AT_FIRST_NOTE, "error: __host__ __device__ function '"},
    {FAULT_UNMATCHED, AT_HEADLINE, "' does not match any declaration in '"},
    {FAULT_CALLS_HOST, AT_HEADLINE, "' in __host__ __device__ function"},
    {FAULT_CALLS_HOST, AT_EVERY_NOTE, "' in __host__ __device__ function"},
    {FAULT_SIZED_EXTERN, AT_HEADLINE, "' cannot be 'extern'"},
    {FAULT_ZEROED_ARRAY, AT_HEADLINE, "variable-sized object may not be initialized"},
    {FAULT_ORDERED_NULL, AT_HEADLINE, "ordered comparison between pointer and zero"},
    {FAULT_WIDE_SHIFT, AT_HEADLINE, "shift-count-"},
    {FAULT_WIDE_SHIFT, AT_EVERY_NOTE, "shift-count-"},
    {FAULT_WIDE_SHIFT, AT_EVERY_NOTE, " constant expression"},
};

bool rewrite_learn(RewriteFacts *facts, const char *printed) {
  bool learnt = false;
  for (size_t i = 0; i < COUNT_OF(symptoms); i++) {
    Words *places = &facts->places[symptoms[i].fault];
    size_t known = places->count;
    diagnostics_find(printed, symptoms[i].words, symptoms[i].part, places);
    learnt |= places->count > known;
  }
  return learnt;
}

// A literal may span lines, and those must still be counted when it is dropped.
static void add_replacement(Text *text, const Token *token, const char *replacement) {
  text_add(text, replacement);
  if (strchr(replacement, '\n')) return;
  for (size_t i = 0; i < token->length; i++)
    if (token->text[i] == '\n') text_add(text, "\\\n");
}

bool rewrite(const SourceFile *file, const RewriteFacts *facts, Text *rewritten) {
  const Token *tokens = file->tokens;
  size_t count = 0;
  while (tokens[count].kind != TOKEN_END) count++;
  Rewriter rewriter = {file, facts, allocate(count * sizeof(char *)), false};
  for (size_t i = 0; i < count; i++)
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++)
      if (token_is(&tokens[i], rules[rule].first_tokens)) rules[rule].apply(&rewriter, &tokens[i]);
  if (!rewriter.changed && !file->mended) return false;

  const char *copied = file->text;
  for (size_t i = 0; i < count; i++) {
    if (!rewriter.replacements[i]) continue;
    text_append(rewritten, copied, (size_t)(tokens[i].text - copied));
    add_replacement(rewritten, &tokens[i], rewriter.replacements[i]);
    copied = tokens[i].text + tokens[i].length;
  }
  text_append(rewritten, copied, (size_t)(file->text + file->length - copied));
  return true;
}
