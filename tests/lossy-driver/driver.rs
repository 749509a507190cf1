//! A Vulkan driver that is lavapipe, until the file that `LOSE_DEVICE` names appears. Then it removes the file, and
//! reports the device lost, as a driver does after a reset, until another is created. The window's tests compile it.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

const ERROR_DEVICE_LOST: i32 = -4;
static IS_LOST: AtomicBool = AtomicBool::new(false);

/// Every function here takes at most six integers or pointers, and one that takes fewer ignores the rest.
type Function = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> usize;
}

fn lavapipe(name: &CStr) -> usize {
    unsafe { dlsym(dlopen(c"libvulkan_lvp.so".as_ptr(), 2), name.as_ptr()) }
}

fn is_lost() -> bool {
    let is_asked = std::env::var_os("LOSE_DEVICE").is_some_and(|file| std::fs::remove_file(file).is_ok());
    IS_LOST.fetch_or(is_asked, SeqCst) || is_asked
}

/// Gives a function that calls the real one, and passes its result through a closure.
macro_rules! wrap {
    ($real:expr, $after:expr) => {{
        static REAL: AtomicUsize = AtomicUsize::new(0);
        unsafe extern "C" fn wrapper(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> i32 {
            $after(unsafe { std::mem::transmute::<usize, Function>(REAL.load(SeqCst))(a, b, c, d, e, f) })
        }
        REAL.store($real, SeqCst);
        wrapper as *const () as usize
    }};
}

fn unless_lost(result: i32) -> i32 {
    if is_lost() { ERROR_DEVICE_LOST } else { result }
}

fn intercept(name: *const c_char, real: usize) -> usize {
    static DEVICE_LOOKUP: AtomicUsize = AtomicUsize::new(0);
    unsafe extern "C" fn device_lookup(device: usize, name: *const c_char) -> usize {
        intercept(name, unsafe { std::mem::transmute::<usize, Lookup>(DEVICE_LOOKUP.load(SeqCst))(device, name) })
    }
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        _ if real == 0 => 0,
        b"vkGetDeviceProcAddr" => {
            DEVICE_LOOKUP.store(real, SeqCst);
            device_lookup as *const () as usize
        }
        b"vkCreateDevice" => wrap!(real, |result| {
            IS_LOST.store(false, SeqCst);
            result
        }),
        b"vkGetSemaphoreCounterValue" => wrap!(real, unless_lost),
        b"vkGetFenceStatus" => wrap!(real, unless_lost),
        _ => real,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: usize, name: *const c_char) -> usize {
    let lookup = unsafe { std::mem::transmute::<usize, Lookup>(lavapipe(c"vk_icdGetInstanceProcAddr")) };
    intercept(name, unsafe { lookup(instance, name) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: usize) -> i32 {
    let negotiate = lavapipe(c"vk_icdNegotiateLoaderICDInterfaceVersion");
    unsafe { std::mem::transmute::<usize, Function>(negotiate)(version, 0, 0, 0, 0, 0) }
}
