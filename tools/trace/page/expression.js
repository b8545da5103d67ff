// Enough of C to put a thread's numbers into a line of its source, and to work the line out.
// Whatever is not understood has no value; explain.js then shows less.
"use strict";

const TOKEN = new RegExp(
    [
      /\/\/.*|\/\*[^]*?(?:\*\/|$)/,
      /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/,
      /(?:threadIdx|blockIdx|blockDim|gridDim)\.[xyz]\b/,
      /[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*/,
      /\.?\d(?:[eE][+-]|[\w.])*/,
      /<<=|>>=|[-+*\/%&|^<>=!]=|<<|>>|&&|\|\||\+\+|--|->|\S/,
    ].map((part) => part.source)
        .join("|"),
    "g");

const isName = (token) => /^[A-Za-z_]/.test(token?.text ?? "");
const isOpening = (token) => token.text === "(" || token.text === "[";
const isClosing = (token) => token.text === ")" || token.text === "]";

function tokensOf(text) {
  return [...text.matchAll(TOKEN)]
      .filter(([word]) => !/^\/[\/*]/.test(word))
      .map((match) => ({text: match[0], spaced: /\s/.test(text[match.index - 1] ?? "")}));
}

const textOf = (tokens) =>
    tokens.map((token, i) => (i && token.spaced ? " " : "") + token.text).join("");

// The position of the bracket that closes the one at `open`; past the end if none does.
function closingOf(tokens, open) {
  let at = open;
  for (let depth = 0; at < tokens.length; at++) {
    depth += isOpening(tokens[at]) - isClosing(tokens[at]);
    if (!depth) break;
  }
  return at;
}

// The first position outside brackets whose text passes the test, or -1.
function findOutside(tokens, test) {
  for (let at = 0; at < tokens.length; at++) {
    if (test(tokens[at].text)) return at;
    if (isOpening(tokens[at])) at = closingOf(tokens, at);
  }
  return -1;
}

function splitOutside(tokens, separator) {
  const at = findOutside(tokens, (text) => text === separator);
  return at < 0 ? [tokens]
                : [tokens.slice(0, at), ...splitOutside(tokens.slice(at + 1), separator)];
}

// Reads `name[i][j]` at a position: the name, each index's tokens, and where it ends.
function subscriptAt(tokens, start) {
  if (!isName(tokens[start]) || tokens[start + 1]?.text !== "[") return null;
  const indices = [];
  let end = start + 1;
  while (tokens[end]?.text === "[") {
    const close = closingOf(tokens, end);
    indices.push(tokens.slice(end + 1, close));
    end = close + 1;
  }
  return {name: tokens[start].text, indices, end, tokens: tokens.slice(start, end)};
}

// A value is {number, type}: a BigInt with an integer type, or a Number with the type "float".
const INTEGER_TYPES = {
  int: (n) => BigInt.asIntN(32, n),
  unsigned: (n) => BigInt.asUintN(32, n),
  long: (n) => BigInt.asIntN(64, n),
  size_t: (n) => BigInt.asUintN(64, n),
};
const PROMOTION = [...Object.keys(INTEGER_TYPES), "float"];

function converted({number}, type) {
  if (type === "float") return {number: Number(number), type};
  if (typeof number === "number" && !Number.isFinite(number)) throw new RangeError("not a number");
  const whole = typeof number === "number" ? BigInt(Math.trunc(number)) : number;
  return {number: INTEGER_TYPES[type](whole), type};
}

const truth = (holds) => ({number: holds ? 1n : 0n, type: "int"});
const isTrue = (value) => Number(value.number) !== 0;

// Reads a literal, or a recorded value of a known type. Null if it is no number.
function parseValue(text, type) {
  if (text === "true" || text === "false") return truth(text === "true");
  const whole = /^(-?)(0x[\da-f]+|0|[1-9]\d*)(u?)(l*)$/i.exec(text);
  if (whole) {
    const number = whole[1] ? -BigInt(whole[2]) : BigInt(whole[2]);
    const isWide = whole[4] || number >= 2n ** 32n || number < -(2n ** 31n);
    const isUnsigned = whole[3] || (!isWide && number >= 2n ** 31n);
    return converted({number}, type || PROMOTION[(isWide ? 2 : 0) + (isUnsigned ? 1 : 0)]);
  }
  return /^-?(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?f?$/i.test(text)
             ? {number: parseFloat(text), type: "float"}
             : null;
}

// From the loosest binding to the tightest.
const BINARY_OPERATORS = [
  {"||": (a, b) => Boolean(a || b)},
  {"&&": (a, b) => Boolean(a && b)},
  {"|": (a, b) => a | b},
  {"^": (a, b) => a ^ b},
  {"&": (a, b) => a & b},
  {"==": (a, b) => a === b, "!=": (a, b) => a !== b},
  {"<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b},
  {"<<": (a, b) => a << (b & 63n), ">>": (a, b) => a >> (b & 63n)},
  {"+": (a, b) => a + b, "-": (a, b) => a - b},
  {"*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b},
].map((level) => new Map(Object.entries(level)));

const FUNCTIONS = new Map(Object.entries({
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  abs: (a) => (a < 0 ? -a : a),
  fminf: Math.min,
  fmaxf: Math.max,
  fabsf: Math.abs,
  sqrtf: Math.sqrt,
  expf: Math.exp,
}));

const CASTS = new Map(Object.entries({
  int: "int",
  unsigned: "unsigned",
  "unsigned int": "unsigned",
  long: "long",
  "long long": "long",
  size_t: "size_t",
  float: "float",
  double: "float",
}));

// Applies an operation after C's usual conversions. Null stands for an unknown value.
function apply(operation, operands) {
  if (operands.includes(null)) return null;
  const type = PROMOTION[Math.max(...operands.map((value) => PROMOTION.indexOf(value.type)))];
  const number = operation(...operands.map((value) => converted(value, type).number));
  return typeof number === "boolean" ? truth(number) : converted({number}, type);
}

// `names.variable(name)` and `names.element(subscript)` give {text, type}, or null.
function evaluate(tokens, names) {
  let at = 0;
  const accept = (text) => tokens[at]?.text === text && ++at;
  const valueOf = (found) => found && parseValue(found.text, found.type);

  function bracketed() {
    const open = at;
    at = closingOf(tokens, open) + 1;
    return tokens.slice(open + 1, at - 1);
  }

  function unary() {
    if (accept("-")) return apply((a) => -a, [unary()]);
    if (accept("~")) return apply((a) => ~a, [unary()]);
    if (accept("!")) return apply((a) => !a, [unary()]);
    if (tokens[at].text === "(") {
      const inner = bracketed(), cast = CASTS.get(textOf(inner));
      if (!cast) return evaluate(inner, names);
      const operand = unary();
      return operand && converted(operand, cast);
    }
    const subscript = subscriptAt(tokens, at);
    if (subscript) {
      at = subscript.end;
      return valueOf(names.element(subscript));
    }
    const token = tokens[at++];
    if (tokens[at]?.text !== "(")
      return parseValue(token.text) ?? valueOf(names.variable(token.text));
    const operands = splitOutside(bracketed(), ",").map((operand) => evaluate(operand, names));
    return FUNCTIONS.has(token.text) ? apply(FUNCTIONS.get(token.text), operands) : null;
  }

  function binary(level) {
    if (level === BINARY_OPERATORS.length) return unary();
    let left = binary(level + 1);
    while (BINARY_OPERATORS[level].has(tokens[at]?.text)) {
      const operator = tokens[at++].text, right = binary(level + 1);
      const isSettled = left && operator === (isTrue(left) ? "||" : "&&");
      left = isSettled ? truth(isTrue(left))
                       : apply(BINARY_OPERATORS[level].get(operator), [left, right]);
    }
    return left;
  }

  function conditional() {
    const condition = binary(0);
    if (!accept("?")) return condition;
    const yes = conditional(), no = accept(":") ? conditional() : null;
    return condition && (isTrue(condition) ? yes : no);
  }

  try {
    const value = conditional();
    return at === tokens.length ? value : null;
  } catch {
    return null; // a division by zero, or something that is not an expression
  }
}

// The text, with each name and element that has a value replaced by it.
function substituted(tokens, names) {
  const result = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at], subscript = subscriptAt(tokens, at);
    const found =
        subscript ? names.element(subscript) : isName(token) && names.variable(token.text);
    if (!found || !parseValue(found.text, found.type)) {
      result.push(token);
      continue;
    }
    const needsBrackets = found.text.startsWith("-") && at > 0;
    result.push({text: needsBrackets ? `(${found.text})` : found.text, spaced: token.spaced});
    if (subscript) at = subscript.end - 1;
  }
  return textOf(result);
}
