/* probe_call calls FUNCTION on a zeroed stack, with 1 in each callee-saved register, and copies
 * the registers and the stack to probe_state. */
	.set	STACK, 8192

	.text
	.globl	probe_call
probe_call:
	.irp	name, rbx, rbp, r12, r13, r14, r15
	pushq	%\name
	movq	$1, %\name
	.endr
	subq	$8, %rsp
	movq	$-STACK, %rax
1:	movq	$0, (%rsp,%rax)
	addq	$8, %rax
	jne	1b

	call	FUNCTION

	.set	offset, 0
	.irp	name, rbx, rbp, r12, r13, r14, r15, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	movq	%\name, probe_state + offset(%rip)
	.set	offset, offset + 8
	.endr
	.irp	number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	vmovdqu	%ymm\number, probe_state + offset(%rip)
	.set	offset, offset + 32
	.endr
	leaq	-STACK(%rsp), %rsi
	leaq	probe_state + offset(%rip), %rdi
	movl	$STACK, %ecx
	rep movsb

	addq	$8, %rsp
	.irp	name, r15, r14, r13, r12, rbp, rbx
	popq	%\name
	.endr
	ret

	.bss
	.globl	probe_state
probe_state:
	.zero	offset + STACK

	.section	.note.GNU-stack, "", %progbits
