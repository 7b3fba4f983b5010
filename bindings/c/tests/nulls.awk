# Turns the header into a program that calls every function that can fail with nothing but zeros.
BEGIN { RS = ";"; print "#include \"expect.h\"\nint main(void) {" }
match($0, /(GsResult|void) gs_[a-z_]+\([^)]*\)$/) {
  call = substr($0, RSTART, RLENGTH)
  split(call, parts, /[()]/)
  split(parts[1], head, " ")
  count = split(parts[2], parameters, ",")
  zeros = ""
  for (at = 1; at <= count; at++) {
    type = parameters[at]
    sub(/[a-z_]+$/, "", type)
    zeros = zeros (at > 1 ? ", " : "") "(" type "){0}"
  }
  print head[1] == "void" ? head[2] "(" zeros ");" : "FAILS(MISUSE, \"NULL\", " head[2] "(" zeros "));"
  functions++
}
END { print "return 0;\n}"; exit functions < 50 }
