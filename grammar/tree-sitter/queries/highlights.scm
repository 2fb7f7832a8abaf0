(comment) @comment

(header) @keyword

[
  "#@"
  "network"
  "data"
  "pin"
  "fixed"
  "expect"
  "set"
  "allow"
  "all"
  "some"
  "no"
  "point"
  "points"
  "when"
] @keyword.directive

(name) @variable

(function) @function.builtin

[
  (number)
  (boolean)
] @constant.builtin

[
  (string)
  (value)
] @string

(label) @label

[
  "!"
  "&"
  "|"
  (arrow)
] @operator

[
  ","
  ":"
  "="
] @punctuation.delimiter

[
  "("
  ")"
] @punctuation.bracket
