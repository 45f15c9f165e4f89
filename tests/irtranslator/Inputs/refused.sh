# refused.sh MESSAGE IR: compiling the IR fails with a located error that contains the message.
printf '%s\n' "$2" > x.ll
! gisel -mtriple=lanai x.ll -o x.s 2> errors && grep -E '^x.ll:1:[0-9]+: error' errors | grep -F -- "$1"
