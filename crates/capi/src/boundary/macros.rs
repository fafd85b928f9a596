//! Declarations of handles, structs and functions. The generator reads their invocations, so each keeps to one layout.

macro_rules! argument {
    ($type:ty, |$raw:ident: $raw_type:ty| $accept:expr) => {
        #[allow(unsafe_code, unused_unsafe)]
        impl $crate::boundary::Argument for $type {
            type Raw = $raw_type;

            #[inline]
            unsafe fn accept($raw: $raw_type, _: usize) -> $crate::boundary::Result<Self> {
                // SAFETY: the caller's promise, with null and misaligned pointers refused first.
                unsafe { $accept }
            }
        }
    };
}

macro_rules! by_value {
    ($($type:ty),*) => {$(
        argument!($type, |raw: <$type as $crate::boundary::Wire>::Raw| $crate::boundary::Accept::from_raw(raw));
    )*};
}

macro_rules! by_pointer {
    ($type:ty) => {
        argument!($type, |raw: *const <$type as $crate::boundary::Wire>::Raw| $crate::boundary::read(raw));
    };
}

/// Holds another crate's enum to the numbers that C's callers were compiled with.
macro_rules! pinned {
    ($type:ident: $($variant:ident = $number:literal),*) => {
        $(const _: () = assert!($type::$variant as u8 == $number);)*
    };
}

/// An opaque type, and the function that frees it.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident = $type:ident, $free:ident) => {
        argument!(&$type, |raw: *const $type| $crate::boundary::check_handle(raw).map(|()| &*raw));
        argument!(&mut $type, |raw: *mut $type| $crate::boundary::check_handle(raw).map(|()| &mut *raw));
        functions! {
            fn $free(handle: Option<Box<$type>>) {
                drop(handle);
            }
        }
    };
}

/// C's form of each type. A field goes to C as the expression after its `=`, or else as the field of its name. If C may
/// give the struct, `=>` says how to build the type from its fields, and `default` names a function for the defaults.
///
/// Padding is spelt out, as `Reserved` fields. A released struct takes a new field in place of reserved bytes or, if it is
/// `growing`, at its end, with `grew at` naming the first such field. An older caller gives zeros for either, so zero must
/// mean what the library did before.
macro_rules! structs {
    ($(
        $(#[$doc:meta])* $kind:ident $name:ident for $type:ident $(<$life:lifetime>)? as $it:ident $(grew at $added:ident)? {
            $($(#[$field_doc:meta])* $field:ident: $field_type:ty $(= $get:expr)?,)*
        } $(=> $build:expr $(, default $defaults:ident = $default:expr)?)?;
    )*) => {$(
        #[derive(Clone, Copy)]
        #[repr(C)]
        #[allow(non_camel_case_types)]
        pub struct $name {
            size: [u32; structs!(@grows $kind) as usize],
            $($field: <$field_type as $crate::boundary::Wire>::Raw,)*
        }

        // Padding would carry uninitialised bytes to C, and a field that was added in it would not change the size.
        const _: () = assert!(
            size_of::<$name>() == size_of::<[u32; structs!(@grows $kind) as usize]>()
                $(+ size_of::<<$field_type as $crate::boundary::Wire>::Raw>())*,
            concat!(stringify!($name), " has padding: fill it with `Reserved`"),
        );

        impl $crate::boundary::Wire for $type $(<$life>)? {
            type Raw = $name;
            const GROWS: bool = structs!(@grows $kind);
            $(const FIRST_SIZE: usize = std::mem::offset_of!($name, $added);)?

            #[inline]
            fn into_raw(self) -> $name {
                let $it = self;
                $name {
                    size: [size_of::<$name>() as u32; structs!(@grows $kind) as usize],
                    $($field: <$field_type as $crate::boundary::Wire>::into_raw(structs!(@get $it.$field $(, $get)?)),)*
                }
            }
        }

        structs!(@accept $name $type [$($field: $field_type),*] $($build $(, $defaults = $default)?)?);
    )*};
    (@grows growing) => { true };
    (@grows fixed) => { false };
    (@get $it:ident.$field:ident) => { $it.$field };
    (@get $it:ident.$field:ident, $get:expr) => { $get };
    (@accept $name:ident $type:ident $fields:tt) => {};
    (@accept $name:ident $type:ident [$($field:ident: $field_type:ty),*] $build:expr $(, $defaults:ident = $default:expr)?) => {
        impl $crate::boundary::Accept for $type {
            #[inline]
            fn from_raw(raw: $name) -> $crate::boundary::Result<Self> {
                $(let $field = <$field_type as $crate::boundary::Accept>::from_raw(raw.$field)
                    .map_err(|failure| failure.of(stringify!($field).trim_start_matches('_')))?;)*
                Ok($build)
            }
        }
        by_pointer!($type);
        $(functions! {
            fn $defaults(value: $crate::boundary::Out<$type>) {
                value.set($default);
            }
        })?
    };
}

/// Exported functions, each of which gives a status. `name[count]` is two arguments: a pointer and a count.
macro_rules! functions {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident $([$count:ident])?: $type:ty),* $(,)?) $body:block)*) => {$(
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            $($argument: <$type as $crate::boundary::Argument>::Raw, $($count: usize,)?)*
        ) -> $crate::boundary::Status {
            $crate::boundary::guard(|| {
                $(
                    let count = 1 $(* $count)?;
                    // SAFETY: C keeps the header's contract until this function returns.
                    let accepted = unsafe { <$type as $crate::boundary::Argument>::accept($argument, count) };
                    let $argument = accepted.map_err(|failure| failure.of(stringify!($argument)))?;
                )*
                $body;
                Ok(())
            })
        }
    )*};
}
