//! The description of one option, from which front ends make flags, keywords and help.

use super::options::{KEYS, Options};
use crate::error::Error;
use crate::text::excerpt;

/// What an option is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// The kind of unit: see [`Options::mover`].
    Mover,
    /// One search: see [`Options::request`].
    Request,
    /// When a target counts as met: see [`Options::goal`].
    Goal,
    /// The prepared index: see [`Options::index`].
    Index,
}

/// How an option is typed as a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// Off unless it is named. Its text is then `true`.
    Switch,
    /// It takes one value.
    Single,
    /// It can be repeated, with one item each time.
    Repeated,
}

/// One option.
#[derive(Debug)]
pub struct Key {
    pub(super) name: &'static str,
    pub(super) alias: Option<&'static str>,
    pub(super) scope: Scope,
    pub(super) form: Form,
    pub(super) placeholder: &'static str,
    pub(super) help: &'static str,
    pub(super) expected_json: &'static str,
    pub(super) expected_text: &'static str,
    pub(super) set_json: fn(&mut Options, &str) -> Option<()>,
    pub(super) set_text: fn(&mut Options, &[&str]) -> Option<()>,
    pub(super) json: fn(&Options) -> String,
    pub(super) differs: fn(&Options, &Options) -> bool,
}

impl Key {
    /// Every option.
    pub fn all() -> &'static [Self] {
        KEYS
    }

    /// Whether [a table of distances](Options::distances) obeys it.
    pub fn suits_a_table(&self) -> bool {
        self.scope == Scope::Mover || ["pays", "max_cost"].contains(&self.name)
    }

    /// The option with this name or alias.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        KEYS.iter().find(|key| key.name == name || key.alias == Some(name)).ok_or_else(|| {
            let known: Vec<_> = KEYS.iter().map(Self::name).collect();
            let known = format!("the keys are {}", known.join(", "));
            Error::UnknownKey { given: excerpt(name), known }
        })
    }

    /// Its name in snake case, such as `max_cost`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Another name for it.
    pub fn alias(&self) -> Option<&'static str> {
        self.alias
    }

    /// What it is part of.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// How it is typed as a flag.
    pub fn form(&self) -> Form {
        self.form
    }

    /// What stands for its text in help, such as `X,Y,W,H`.
    pub fn placeholder(&self) -> &'static str {
        self.placeholder
    }

    /// What it means, in one line.
    pub fn help(&self) -> &'static str {
        self.help.trim()
    }
}

/// Defines `Options` and `KEYS` from one row an option:
/// `Scope name [alias]: Type = default, Form "PLACEHOLDER";` under a line of help.
macro_rules! options {
    ($(
        #[doc = $help:literal]
        $scope:ident $name:ident $([$alias:ident])?: $kind:ty = $default:expr,
        $form:ident $($placeholder:literal)?;
    )*) => {
        /// A value for every option. [`Key::all`] lists them.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Options {
            $($name: $kind,)*
        }

        impl Options {
            /// Every option at its default.
            pub const fn new() -> Self {
                Self { $($name: $default,)* }
            }
        }

        pub(super) static KEYS: &[Key] = &[$(Key {
            name: stringify!($name),
            alias: options!(@alias $($alias)?),
            scope: Scope::$scope,
            form: Form::$form,
            placeholder: concat!($($placeholder)?),
            help: $help,
            expected_json: <$kind>::JSON,
            expected_text: <$kind>::TEXT,
            set_json: |options, json| Value::from_json(json).map(|value| options.$name = value),
            set_text: |options, texts| Value::from_texts(texts).map(|value| options.$name = value),
            json: |options| options.$name.to_json().to_string(),
            differs: |one, other| one.$name != other.$name,
        },)*];
    };
    (@alias) => { None };
    (@alias $alias:ident) => { Some(stringify!($alias)) };
}
pub(super) use options;
