//! A flag for each option of the library's vocabulary.

use std::ops::Deref;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use gridswarm::vocabulary::{Form, Key, Options, Scope};

use super::messages::warn;

/// The options that the flags give. Those of an index are flags only where a command can prepare.
#[derive(Clone, Debug, Default)]
pub struct OptionArgs<const PREPARES: bool = false>(Options);

impl<const PREPARES: bool> OptionArgs<PREPARES> {
    fn keys() -> impl Iterator<Item = &'static Key> {
        Key::all().iter().filter(|key| PREPARES || key.scope() != Scope::Index)
    }

    /// Warns of each flag that was given and that `is_idle` says does nothing.
    pub fn warn_of_idle(&self, why: &str, is_idle: impl Fn(&Key) -> bool) {
        for key in self.changed().filter(|key| is_idle(key)) {
            warn(&format!("--{} does nothing {why}", flag(key.name())));
        }
    }
}

impl<const PREPARES: bool> Deref for OptionArgs<PREPARES> {
    type Target = Options;

    fn deref(&self) -> &Options {
        &self.0
    }
}

impl<const PREPARES: bool> Args for OptionArgs<PREPARES> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::keys().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const PREPARES: bool> FromArgMatches for OptionArgs<PREPARES> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches).map(|()| options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let refuse = |error| clap::Error::raw(ErrorKind::ValueValidation, error);
        for key in Self::keys() {
            if let Some(texts) = matches.get_many::<String>(key.name()) {
                let texts: Vec<_> = texts.map(String::as_str).collect();
                self.0.set_text(key.name(), &texts).map_err(refuse)?;
            }
        }
        self.method().map(drop).map_err(refuse)
    }
}

/// clap keeps names for the life of the program.
fn flag(name: &str) -> &'static str {
    name.replace('_', "-").leak()
}

fn argument(key: &'static Key) -> Arg {
    let heading = match key.scope() {
        Scope::Mover => "Unit options (defaults; a key of the same name in a request wins)",
        Scope::Goal => "Goal options (defaults; a key of the same name in a goal wins)",
        Scope::Index => "Index options (defaults; a key of the same name in a `prepare` line wins)",
        _ => "Search options (defaults; a key of the same name in a request wins)",
    };
    // Each value is tried as it is read, so that an error names its flag.
    let check = |text: &str| {
        Options::new().set_text(key.name(), &[text])?;
        Ok::<_, gridswarm::Error>(text.to_owned())
    };
    let argument = Arg::new(key.name())
        .long(flag(key.name()))
        .visible_aliases(key.alias().map(flag))
        .value_parser(check)
        .help(key.help())
        .help_heading(heading);
    match key.form() {
        Form::Switch => argument.num_args(0).default_missing_value("true"),
        Form::Repeated => (argument.action(ArgAction::Append).value_name(key.placeholder()))
            .allow_hyphen_values(key.placeholder() == "X,Y")
            .help(format!("{} (repeatable)", key.help())),
        _ => argument.value_name(key.placeholder()).allow_hyphen_values(true),
    }
}

/// The options that make heights matter.
pub const CLIMBING: &[&str] = &["max_climb", "max_drop", "climb_cost", "drop_cost"];

/// Whether one of these options is not at its default.
pub fn changes_any(options: &Options, names: &[&str]) -> bool {
    options.changed().any(|key| names.contains(&key.name()))
}

/// Whether answers must equal a scenario's published lengths: default rules, exact search.
pub fn match_published_rules(options: &Options) -> bool {
    options.changed().all(|key| match key.name() {
        "algorithm" | "bound" => options.method().is_ok_and(|method| method.is_exact()),
        "metric" => options.json("metric").is_ok_and(|metric| metric == r#""octile""#),
        name => name == "indexed" || key.scope() == Scope::Index,
    })
}
