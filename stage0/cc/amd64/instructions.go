package amd64

import "strings"

// Instructions returns every name that generated text needs an M1 DEFINE for,
// apart from those in a program's own asm statements.
func Instructions() []string {
	return strings.Fields(`NULL
		add_rax,r14 add_rax,rbx and_rax,rbx call call_rax cmp_rbx,rax cqo div_rbx idiv_rbx imul_rbx je jmp jne
		lea_rax,[r13+DWORD] lea_rax,[rbp+DWORD] lea_rax,[rip+DWORD]
		lea_rbx,[r13+DWORD] lea_rbx,[rbp+DWORD] lea_rbx,[rip+DWORD]
		mov_[rbx],al mov_[rbx],ax mov_[rbx],eax mov_[rbx],rax mov_eax,[rax] mov_r13,rsp mov_r14, mov_r15,rax
		mov_rax, mov_rax,[rax] mov_rax,r15 mov_rax,rbx mov_rax,rdx mov_rbp,rdi mov_rbx,[rbx] mov_rbx,rax
		mov_rcx,rax mov_rdi,rsp mov_rsp,r13 mov_rsp,rbp
		movsx_rax,BYTE_PTR_[rax] movsx_rax,DWORD_PTR_[rax] movsx_rax,WORD_PTR_[rax] movsx_rbx,BYTE_PTR_[rbx]
		movzx_rax,BYTE_PTR_[rax] movzx_rax,WORD_PTR_[rax] movzx_rax,al
		mul_r14 mul_rbx not_rax or_rax,rbx
		pop_r13 pop_rax pop_rbp pop_rbx pop_rdi push_r13 push_rax push_rbp push_rbx push_rdi ret
		sal_rax,cl sar_rax,cl shl_rax,cl shr_rax,cl
		seta_al setae_al setb_al setbe_al sete_al setg_al setge_al setl_al setle_al setne_al
		sub_rax,r14 sub_rbx,rax sub_rsp,r14 test_rax,rax xchg_rbx,rax xor_eax,eax xor_edx,edx xor_rax,rbx`)
}
