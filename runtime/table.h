// Turns a row of runtime/api/all.def into C. Each API_* macro here takes all of a row but its name.
#ifndef CUEMU_RUNTIME_TABLE_H
#define CUEMU_RUNTIME_TABLE_H

// clang-format off
#define API_PARAMETERS(...) API_EACH(API_DECLARE, API_COMMA, void, __VA_ARGS__) // int a, int b
#define API_NAMES(...) API_EACH(API_NAME, API_COMMA, , __VA_ARGS__)             // a, b
#define API_FIELDS(...) API_EACH(API_FIELD, API_NOTHING, , __VA_ARGS__)         // int a; int b;

// Expands to EMIT(name, suffix, row...) if the function has a per-thread twin, else to nothing.
#define API_TWIN(EMIT, name, ...) API_JOIN(API_TWIN_, API_FIRST(__VA_ARGS__, ))(EMIT, name, __VA_ARGS__)
#define API_TWIN_PLAIN(EMIT, name, ...)
#define API_TWIN_PTDS(EMIT, name, ...) EMIT(name, _ptds, __VA_ARGS__)
#define API_TWIN_PTSZ(EMIT, name, ...) EMIT(name, _ptsz, __VA_ARGS__)

#define API_DECLARE(type, name) type name
#define API_NAME(type, name) name
#define API_FIELD(type, name) type name;
#define API_COMMA() ,
#define API_NOTHING()
#define API_FIRST(first, ...) first
#define API_JOIN(a, b) API_PASTE(a, b)
#define API_PASTE(a, b) a##b

// Applies F to each parameter, with S() between them; `none` stands for an empty list.
#define API_EACH(F, S, none, ...) \
  API_JOIN(API_EACH_, API_PICK(__VA_ARGS__, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ))(F, S, none, __VA_ARGS__)
#define API_PICK(variant, a, b, c, d, e, f, g, h, i, j, count, ...) count
#define API_EACH_0(F, S, none, variant) none
#define API_EACH_1(F, S, none, variant, p) F p
#define API_EACH_2(F, S, none, variant, p, ...) F p S() API_EACH_1(F, S, , , __VA_ARGS__)
#define API_EACH_3(F, S, none, variant, p, ...) F p S() API_EACH_2(F, S, , , __VA_ARGS__)
#define API_EACH_4(F, S, none, variant, p, ...) F p S() API_EACH_3(F, S, , , __VA_ARGS__)
#define API_EACH_5(F, S, none, variant, p, ...) F p S() API_EACH_4(F, S, , , __VA_ARGS__)
#define API_EACH_6(F, S, none, variant, p, ...) F p S() API_EACH_5(F, S, , , __VA_ARGS__)
#define API_EACH_7(F, S, none, variant, p, ...) F p S() API_EACH_6(F, S, , , __VA_ARGS__)
#define API_EACH_8(F, S, none, variant, p, ...) F p S() API_EACH_7(F, S, , , __VA_ARGS__)
#define API_EACH_9(F, S, none, variant, p, ...) F p S() API_EACH_8(F, S, , , __VA_ARGS__)
#define API_EACH_10(F, S, none, variant, p, ...) F p S() API_EACH_9(F, S, , , __VA_ARGS__)
// clang-format on

#endif
