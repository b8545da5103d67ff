# Fills a template from the tables of --help. A line that is just @NAME@ becomes that section.
#
# usage: awk -v version=VERSION -f fill.awk PREPROCESSED_TABLES TEMPLATE

FNR == NR { tables = tables " " $0; next }
FNR == 1 { read_rows(tables) }
$0 == "@COMMANDS@" { write_commands(); next }
$0 == "@SETTINGS@" { write_settings(); next }
$0 == "@COMPILER_HELP@" { write_help("cc"); next }
$0 == "@COMPILER_OPTIONS@" { write_compiler_options(); next }
$0 == "@COMPLETIONS@" { write_completions(); next }
{ gsub(/@VERSION@/, version); print }

# KIND(a, "b" "c", f(d)) becomes cell[KIND, n, 1...] = a, bc, f(d), where n is count[KIND].
function read_rows(text,    at, size, c, depth, quoted, kind, column, value) {
  size = length(text)
  for (at = 1; at <= size; at++) {
    c = substr(text, at, 1)
    if (quoted && c == "\\") value = value substr(text, ++at, 1)
    else if (c == "\"") quoted = !quoted
    else if (quoted) value = value c
    else if (c == "(" && depth++ == 0) { count[kind = value]++; column = 0; value = "" }
    else if (c == ")" && --depth == 0 || c == "," && depth == 1) {
      cell[kind, count[kind], ++column] = value
      value = ""
    } else if (c != " " && c != "\t") value = value c
  }
}

function roff(text) {
  gsub(/-/, "\\-", text)
  gsub(/'/, "\\(aq", text)
  while (sub(/`/, "\\fB", text)) sub(/`/, "\\fR", text)
  return text ~ /^\./ ? "\\&" text : text
}

function write_item(term, text) {
  print (term == "" ? ".PP" : ".TP\n\\fB" roff(term) "\\fR")
  print roff(text)
}

function is_for(row, command) { return index(" " cell["HELP", row, 1] " ", " " command " ") }

function write_help(command,    i) {
  for (i = 1; i <= count["HELP"]; i++)
    if (is_for(i, command)) write_item(cell["HELP", i, 2], cell["HELP", i, 3])
}

function write_commands(    i, summary) {
  for (i = 1; i <= count["COMMAND"]; i++) {
    print ".SS \"cuemu " cell["COMMAND", i, 1] " " roff(cell["COMMAND", i, 2]) "\""
    summary = cell["COMMAND", i, 3]
    print roff(toupper(substr(summary, 1, 1)) substr(summary, 2) ".")
    write_help(cell["COMMAND", i, 1])
  }
}

function setting_term(row,    values) {
  values = cell["SETTING", row, 4]
  return "--" cell["SETTING", row, 2] (values == "" ? "" : " " values)
}

function write_settings(    i) {
  for (i = 1; i <= count["SETTING"]; i++)
    write_item(setting_term(i) "  (CUEMU_" cell["SETTING", i, 1] ")", cell["SETTING", i, 5])
}

# Both spellings of an option of cuemu-cc, or nothing if it is refused.
function spellings(row,    long, short) {
  if (cell["OPTION", row, 5] == "CALL(refuse)") return ""
  long = cell["OPTION", row, 1]
  short = cell["OPTION", row, 2]
  return long == short ? "-" short : "-" short " --" long
}

function write_compiler_options(    i, names) {
  for (i = 1; i <= count["OPTION"]; i++) {
    if ((names = spellings(i)) == "") continue
    sub(/ /, ", ", names)
    print roff(names (cell["OPTION", i, 3] == "NONE" ? "" : " VALUE")) "\n.br"
  }
}

function write_completions(    i, j, command, names, words) {
  for (i = 1; i <= count["COMMAND"]; i++) {
    print "cuemu", (command = cell["COMMAND", i, 1])
    for (j = 1; j <= count["HELP"]; j++)
      if (is_for(j, command) && cell["HELP", j, 2] ~ /^-/) print command, cell["HELP", j, 2]
  }
  for (i = 1; i <= count["SETTING"]; i++) print "any", setting_term(i)
  for (i = 1; i <= count["OPTION"]; i++) {
    words = split(spellings(i), names, " ")
    for (j = 1; j <= words; j++) print "cc", names[j]
  }
}
