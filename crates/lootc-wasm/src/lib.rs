//! The compiler as the studio's worker runs it: a request goes in as JSON, and its answer comes out.
//!
//! Both pass through one buffer. The caller fills what [`reserve`] gives it, calls [`answer`], and
//! reads [`length`] bytes from the address that comes back.

mod project;

use std::cell::RefCell;

use serde_json::json;

use project::Project;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static PROJECT: RefCell<Project> = RefCell::default();
}

// SAFETY, of each `no_mangle`: nothing else in the module has these names.

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// The answer is `{"value": …}` or `{"error": "…"}`.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    // A panic traps, and then the buffer holds its message.
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into_bytes())));
    let request = serde_json::from_slice(&BUFFER.take()).map_err(Into::into);
    let answer = match request.and_then(|request| PROJECT.with_borrow_mut(|project| project.answer(request))) {
        Ok(value) => serde_json::Value::from_iter([("value", value)]),
        Err(error) => json!({ "error": error.to_string() }),
    };
    BUFFER.set(answer.to_string().into_bytes());
    address()
}

#[unsafe(no_mangle)]
pub extern "C" fn address() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
