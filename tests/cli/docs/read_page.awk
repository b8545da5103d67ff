# Picks out what a page of the manual asks of its test. Each record is LINE, KIND and TEXT:
#
#   sh        a line of an sh block, or of a script in a yaml block
#   command   a line of a console block, after its "$ "
#   typed     a line there after the stepper's prompt
#   shown     any line there but a command
#   varies    the next block's numbers change from run to run
#   end       of a block
#   inline    a command in the running text
#   mention   the same, but with only options and placeholders for arguments
#   file      starts a block whose first line is "// NAME"; each line follows as `text`
#   diff      starts a block whose first line is "--- NAME"; likewise
#   key       a key in a json block
#   mistake   something that the test could not hold the page to
BEGIN {
  PROGRAMS = "cuemu|cuemu-cc|nvcc|make|cmake|ctest|cc|gcc|clang\\+\\+|git|man|eval"
  PROGRAMS = PROGRAMS "|autoreconf|pkg-config|sudo|apt|apt-get|dpkg|brew|conda|micromamba"
  COMMAND = "^([A-Z_]+=[^ ]* )*(" PROGRAMS "|tests/run|\\./[^ ]+|\\.ci/[^ ]+) "
  TAG_ADVICE = "Tag its block `sh` for commands, or `console` for \"$ COMMAND\" with its output below."
}

function record(kind, text) { print FNR " " kind " " text }

function is_mention(span,    count, words, i) {
  if (span ~ /\.\.\.|[ =[][A-Z][A-Z]+[] ]|[ =][A-Z][A-Z]+$/) return 1
  count = split(span, words, " ")
  if (words[1] == "./bootstrap") return count == 2 && words[2] ~ /^(run|compare)$/
  if (words[1] !~ /^(cuemu|cuemu-cc|nvcc)$/) return 0
  for (i = (words[1] == "cuemu" ? 3 : 2); i <= count; i++)
    if (words[i] !~ /^-/) return 0
  return 1
}

function read_prose(rest,    span) {
  while (match(rest, /`[^`]+`/)) {
    span = substr(rest, RSTART + 1, RLENGTH - 2)
    rest = substr(rest, RSTART + RLENGTH)
    if (span ~ COMMAND) record(is_mention(span) ? "mention" : "inline", span)
  }
}

function read_console(text) {
  if (text ~ /^\$ /) {
    record("command", substr(text, 3))
    return
  }
  if (FNR == opened + 1) record("mistake", "a console block must start with \"$ COMMAND\".")
  if (text ~ /^\(cuemu\) /) record("typed", substr(text, 9))
  record("shown", text)
}

# GitHub's scripts follow `run:`, and GitLab's are the items of `script:` and its kin.
function read_yaml(text,    depth) {
  match(text, /^ */)
  depth = RLENGTH
  if (script_depth && depth > script_depth) {
    sub(/^ *(- )?/, "", text)
    if (text != "|") record("sh", text)
    return
  }
  script_depth = text ~ /(run: \||script:)$/ ? depth : 0
  if (!script_depth && sub(/^ *(- )?run: /, "", text)) record("sh", text)
}

function read_json(rest) {
  while (match(rest, /"[A-Za-z_]+":/)) {
    record("key", substr(rest, RSTART, RLENGTH))
    rest = substr(rest, RSTART + RLENGTH)
  }
}

function read_other(text) {
  if (FNR == opened + 1 && text ~ /^(\/\/|---) [^ ]+\.[a-z]+$/) {
    is_file = 1
    record(tag == "diff" ? "diff" : "file", substr(text, index(text, " ") + 1))
  }
  if (is_file)
    record("text", text)
  else if (text ~ COMMAND && is_mention(text))
    record("mention", text)
  else if (text ~ COMMAND || text ~ /^(\$|\(cuemu\)) /)
    record("mistake", "no test runs this command. " TAG_ADVICE)
  else if (text ~ /: (error|warning|note): /)
    record("mistake", "no command is shown to give this message. " TAG_ADVICE)
}

/^ *```/ {
  if (opened) record("end", "")
  opened = opened ? 0 : FNR
  indent = index($0, "`") - 1
  tag = substr($0, indent + 4)
  is_file = script_depth = 0
  if (tag ~ /^(bash|shell|zsh|shell-session)$/) record("mistake", "no test runs this. " TAG_ADVICE)
  next
}

/^ *<!-- numbers vary -->$/ { record("varies", "") }

{
  text = substr($0, indent + 1)
  if (!opened) read_prose($0)
  else if (tag == "sh" && text ~ /^\$ /) record("mistake", "this has a prompt. " TAG_ADVICE)
  else if (tag == "sh") record("sh", text)
  else if (tag == "console") read_console(text)
  else if (tag == "yaml") read_yaml(text)
  else if (tag == "json") read_json(text)
  else read_other(text)
}
