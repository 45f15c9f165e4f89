"""A loop whose body is longer than a BPF jump reaches, and a branch around it. main returns 0."""

STORES = "  store volatile i64 %i, ptr %p\n" * 34000

print(f"""
define i64 @far(i64 %rounds, ptr %p) noinline {{
entry:
  %none = icmp eq i64 %rounds, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
{STORES}
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %rounds
  br i1 %more, label %loop, label %done
done:
  %last = load i64, ptr %p
  ret i64 %last
}}

define i32 @main() {{
  %p = alloca i64
  store i64 40, ptr %p
  %skipped = call i64 @far(i64 0, ptr %p)
  %looped = call i64 @far(i64 3, ptr %p)
  %sum = add i64 %skipped, %looped
  %wrong = icmp ne i64 %sum, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}}""")
