//! Stands in for a board's support crate. The code is bare-metal Thumb, built with `core` alone;
//! `qemu-arm` runs it, and answers these three system calls in place of a serial port.

use core::fmt::Write;

const EXIT: usize = 1;
const READ: usize = 3;
const WRITE: usize = 4;

unsafe fn system_call(number: usize, mut first: usize, second: usize, third: usize) -> usize {
    // The number goes in r7, which is also the frame pointer.
    unsafe {
        core::arch::asm!(
            "mov r12, r7", "mov r7, r3", "svc 0", "mov r7, r12",
            inout("r0") first, in("r1") second, in("r2") third, in("r3") number, out("r12") _,
        );
    }
    first
}

pub fn exit(status: usize) -> ! {
    loop {
        unsafe { system_call(EXIT, status, 0, 0) };
    }
}

/// All of the input that fits.
pub fn read(buffer: &mut [u8]) -> &[u8] {
    let mut length = 0;
    loop {
        let rest = &mut buffer[length..];
        match unsafe { system_call(READ, 0, rest.as_mut_ptr() as usize, rest.len()) } {
            0 => return &buffer[..length],
            more => length += more,
        }
    }
}

pub struct Serial;

impl Write for Serial {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        unsafe { system_call(WRITE, 1, text.as_ptr() as usize, text.len()) };
        Ok(())
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(101)
}
