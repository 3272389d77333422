//! Which memory an instruction touches.

use std::fmt;

use iced_x86::{
    Decoder, DecoderOptions, FastFormatter, Instruction, InstructionInfoFactory, Mnemonic, OpKind, Register, UsedMemory,
};
use nix::libc::user_regs_struct;

pub struct Decoded {
    instruction: Instruction,
    /// Implicit operands too, such as those of `push` and `rep movsb`.
    memory: Vec<UsedMemory>,
}

impl Decoded {
    /// Refuses an instruction whose accesses the general and opmask registers do not settle.
    pub fn new(code: &[u8], address: u64) -> Result<Self, String> {
        use Mnemonic::*;
        let instruction = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
        let memory = InstructionInfoFactory::new().info(&instruction).used_memory().to_vec();
        let decoded = Self { instruction, memory };
        let reason = match instruction.mnemonic() {
            INVALID => "an unknown instruction",
            _ if instruction.is_vsib() => "a vector index",
            Vpmaskmovd | Vpmaskmovq | Vmaskmovps | Vmaskmovpd | Maskmovq | Maskmovdqu | Vmaskmovdqu => "a vector mask",
            Bt | Btc | Btr | Bts
                if instruction.op0_kind() == OpKind::Memory && instruction.op1_kind() == OpKind::Register =>
            {
                "a bit offset into memory"
            }
            _ => return Ok(decoded),
        };
        Err(format!("cannot follow {reason}: `{decoded}`"))
    }

    pub fn address(&self) -> u64 {
        self.instruction.ip()
    }

    pub fn addresses(&self, registers: &user_regs_struct) -> Result<Vec<u64>, String> {
        use Mnemonic::*;
        let value = |register, _, _| register_value(registers, register);
        let addresses = match self.instruction.mnemonic() {
            // The decoder counts these as no access, but they move a cache line.
            Prefetch | Prefetchnta | Prefetcht0 | Prefetcht1 | Prefetcht2 | Prefetchw => {
                self.instruction.virtual_address(0, 0, value).map(|address| vec![address])
            }
            _ => self.memory.iter().map(|operand| operand.virtual_address(0, value)).collect(),
        };
        addresses.ok_or_else(|| format!("cannot work out the address of `{self}`"))
    }

    /// The number of the opmask register on an access to memory, which may skip the lanes that are masked off.
    pub fn memory_mask(&self) -> Option<usize> {
        let mask = self.instruction.op_mask();
        (mask != Register::None && !self.memory.is_empty()).then(|| mask.number())
    }
}

impl fmt::Display for Decoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        FastFormatter::new().format(&self.instruction, &mut text);
        f.write_str(&text)
    }
}

fn register_value(registers: &user_regs_struct, register: Register) -> Option<u64> {
    let &user_regs_struct { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15, .. } =
        registers;
    let general = [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15];
    match register {
        Register::ES | Register::CS | Register::SS | Register::DS => Some(0),
        Register::FS => Some(registers.fs_base),
        Register::GS => Some(registers.gs_base),
        _ if register.is_gpr64() => Some(general[register.number()]),
        _ if register.is_gpr32() => Some(general[register.number()] & 0xffff_ffff),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Decoded;

    #[test]
    fn refuses_gathers_vector_masks_and_bit_offsets() {
        let refusal = |code: &[u8]| Decoded::new(code, 0).err().unwrap();
        assert!(refusal(&[0xc4, 0xe2, 0xed, 0x91, 0x04, 0xc8]).contains("a vector index: `vpgatherqq"));
        assert!(refusal(&[0xc4, 0xe2, 0xf5, 0x8c, 0x00]).contains("a vector mask: `vpmaskmovq"));
        assert!(refusal(&[0x48, 0x0f, 0xa3, 0x08]).contains("a bit offset into memory: `bt"));
    }

    #[test]
    fn an_opmask_counts_only_on_memory() {
        let mask = |code: &[u8]| Decoded::new(code, 0).unwrap().memory_mask();
        assert_eq!(mask(&[0x62, 0xf1, 0xfd, 0x4b, 0x6f, 0x00]), Some(3), "vmovdqa64 zmm0{{k3}}, [rax]");
        assert_eq!(mask(&[0x62, 0xf1, 0xfd, 0x4b, 0x6f, 0xc1]), None, "vmovdqa64 zmm0{{k3}}, zmm1");
        assert_eq!(mask(&[0x62, 0xf1, 0xfd, 0x48, 0x6f, 0x00]), None, "vmovdqa64 zmm0, [rax]");
    }
}
