//! The table of options. Each is defined once, as a field of a struct inside [`options!`]. Its flag, its help,
//! its Python keyword, its stored form and its checks all come from there.

mod definition;
mod spec;

pub(crate) use definition::*;
pub(crate) use spec::{Kind, Spec, Stored};

/// Declares a struct of options, and makes it an [`OptionGroup`].
///
/// ```text
/// /// The number of the first cell in the move of `grade`.
/// pub grade_base: Option<u8> = zero_or_one().needs("grade"),
/// ```
///
/// The field's name is the option's, and its comment is the help, where `` `grade` `` becomes `--grade`.
/// After the `=` comes a [`Definition`]. A field without one is only for the library.
macro_rules! options {
    (
        $(#[$attribute:meta])*
        pub struct $group:ident {
            $($(#[doc = $doc:literal])+ $visibility:vis $field:ident: $type:ty $(= $definition:expr)?,)*
        }
    ) => {
        $(#[$attribute])*
        pub struct $group {
            $($(#[doc = $doc])+ $visibility $field: $type,)*
        }

        impl $crate::options::OptionGroup for $group {
            fn specs(&self) -> &'static [$crate::options::Spec] {
                use $crate::options::*;
                static SPECS: std::sync::LazyLock<Vec<Spec>> = std::sync::LazyLock::new(|| {
                    let specs = [$({
                        let _doc = concat!($($doc),+);
                        None$(.or(Some(Definition::<$type>::into_spec($definition, stringify!($field), _doc))))?
                    }),*];
                    specs.into_iter().flatten().collect()
                });
                &SPECS
            }

            fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
                use $crate::options::*;
                match name {
                    $($(stringify!($field) => Definition::<$type>::set($definition, &mut self.$field, value),)?)*
                    _ => Err("there is no such option".into()),
                }
            }

            fn get(&self, name: &str) -> Vec<String> {
                use $crate::options::*;
                match name {
                    $($(stringify!($field) => Definition::<$type>::get($definition, &self.$field),)?)*
                    _ => Vec::new(),
                }
            }
        }
    };
}
pub(crate) use options;

/// Options that can be listed, set and read by name. A switch is set to `true` or `false`.
pub(crate) trait OptionGroup {
    fn specs(&self) -> &'static [Spec];

    /// Sets an option from its value as a user types it. An option that may be repeated gains a value.
    fn set(&mut self, name: &str, text: &str) -> Result<(), String>;

    /// The values of an option as a user types them. There are none while it has its default.
    fn get(&self, name: &str) -> Vec<String>;

    #[cfg(feature = "parquet")]
    fn spec(&self, name: &str) -> Option<&'static Spec> {
        self.specs().iter().find(|spec| spec.name == name)
    }
}

/// Sets an option in the group that has it. A switch that is set to `false` also turns on its opposite, if it has
/// one: `gravity=False` is `--no-gravity`.
#[cfg(feature = "parquet")]
pub(crate) fn set(groups: &mut [&mut dyn OptionGroup], name: &str, text: &str) -> Result<(), String> {
    let opposite = if text == "false" { format!("no_{name}") } else { String::new() };
    for group in groups {
        if group.spec(name).is_some() {
            group.set(name, text)?;
        } else if group.spec(&opposite).is_some() {
            group.set(&opposite, "true")?;
        }
    }
    Ok(())
}

/// The values of an option, from the group that has it.
pub(crate) fn get(groups: &[&dyn OptionGroup], name: &str) -> Vec<String> {
    groups.iter().flat_map(|group| group.get(name)).collect()
}

/// The message of the first failed check, such as `{grade_base} needs {grade}`, with options in braces.
pub(crate) fn failed_check(groups: &[&dyn OptionGroup]) -> Option<&'static str> {
    let is_given = |name: &str| get(groups, name).iter().any(|value| value != "false");
    for spec in groups.iter().flat_map(|group| group.specs()) {
        for (check, message) in &spec.checks {
            let fails = match *check {
                spec::Check::Needs(other) => is_given(spec.name) && !is_given(other),
                spec::Check::Excludes(other) => is_given(spec.name) && is_given(other),
                spec::Check::ZeroOrOne => {
                    get(groups, spec.name).iter().any(|value| value != "0" && value != "1")
                }
            };
            if fails {
                return Some(message);
            }
        }
    }
    None
}
