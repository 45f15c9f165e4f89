; Calls the C library with each kind of argument, and uses each kind of address.
@format = constant [39 x i8] c"%d %lld %.3f %s %d %d %d %d %lld %.1f\0A\00"
@quad = constant [52 x i8] c"%d %.30Lf|%12.2Le|%-8Lg|%+09.1Lf|%La|%05Lf|%.1Lf%c\0A\00"
@numbers = constant [20 x i8] c"%g %g %g %d %ld %d\0A\00"
@word = constant [5 x i8] c"word\00"
@stdout = external global ptr
@local = internal thread_local(localexec) global i32 1
@initial = thread_local(initialexec) global i32 20
@general = thread_local global i32 0
@third = global fp128 0xL55555555555555553FFD555555555555
@seven = global double 7.5

declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @vprintf(ptr, ptr)
declare fp128 @fmodl(fp128, fp128)
declare double @ldexp(double, i32 signext)
declare float @fmaf(float, float, float)
declare double @frexp(double, ptr)
declare signext i32 @atoi(ptr)

@minus = constant [3 x i8] c"-5\00"

define void @forward(ptr %format, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %next = load ptr, ptr %list
  call i32 @vprintf(ptr %format, ptr %next)
  ret void
}

define i32 @bump(ptr %variable, i32 %amount) noinline {
  %old = atomicrmw add ptr %variable, i32 %amount seq_cst
  %new = load volatile i32, ptr %variable
  ret i32 %new
}

define i32 @main() {
  %x = load volatile double, ptr @seven
  call i32 (ptr, ...) @printf(ptr @format, i32 -1, i64 -8589934592, double %x, ptr @word, i32 5, i32 6, i32 7, i32 8, i64 9, double %x)
  call void (ptr, ...) @forward(ptr @format, i32 -1, i64 -8589934592, double %x, ptr @word, i32 5, i32 6, i32 7, i32 8, i64 9, double %x)

  %third = load volatile fp128, ptr @third
  %long = fpext double %x to fp128
  %negative = fneg fp128 %long
  %rest = call fp128 @fmodl(fp128 %long, fp128 0xL00000000000000004000000000000000)
  call i32 (ptr, ...) @printf(ptr @quad, i32 1, fp128 %third, fp128 %third, fp128 %rest, fp128 %negative,
                              fp128 0xL00000000000000003FFF000000000000, fp128 0xL00000000000000007FFF000000000000, fp128 %long, i32 33)

  %exponent = alloca i32
  %scaled = call double @ldexp(double %x, i32 signext -1)
  %single = fptrunc double %x to float
  %fused = call float @fmaf(float %single, float 2.0, float 1.0)
  %widened = fpext float %fused to double
  %fraction = call double @frexp(double %x, ptr %exponent)
  %power = load i32, ptr %exponent
  %parsed = call signext i32 @atoi(ptr @minus)
  %extended = sext i32 %parsed to i64
  %a = call i32 @bump(ptr @local, i32 1)
  %b = call i32 @bump(ptr @initial, i32 %a)
  %c = call i32 @bump(ptr @general, i32 %b)
  %out = load ptr, ptr @stdout
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @numbers, double %scaled, double %widened, double %fraction, i32 %power, i64 %extended, i32 %c)
  ret i32 0
}
