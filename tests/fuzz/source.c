// A user's source, through the mending of its characters, the tokenizer and the rewriter.
#include "cc/characters.h"
#include "cc/rewrite.h"
#include "tests/fuzz/fuzz.h"

static size_t line_count(const char *text, size_t length) {
  size_t count = 0;
  while (length--) count += text[length] == '\n';
  return count;
}

bool fuzz_source(const char *bytes, size_t size) {
  enum { MOST_FAULTS = 40 };
  bool is_text = strlen(bytes) == size;
  SourceFile file = {.path = "a.cu", .real_path = "/a.cu"};
  file.text = is_text ? characters_mend(bytes) : bytes;
  file.length = is_text ? strlen(file.text) : size;
  file.tokens = tokenize(file.text, file.length);

  // The input's size picks the fault that clang is said to have found on each line.
  RewriteFacts facts = {.uses_references = size % 2, .is_cuda = true};
  size_t lines = line_count(bytes, size);
  for (size_t line = 1; line <= lines + 1 && line <= MOST_FAULTS; line++)
    words_add(&facts.places[size % FAULT_COUNT], string_printf("/a.cu:%zu", line));
  words_add(&facts.refused_headers, "cufft.h");

  Text rewritten = {0};
  bool changed = rewrite(&file, &facts, &rewritten);
  if (changed) REQUIRE(line_count(text_string(&rewritten), rewritten.length) >= lines);
  text_free(&rewritten);
  return changed;
}
