//! The values of flags that several subcommands take.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .filter(|seconds| !seconds.is_zero())
        .ok_or("give a number of seconds above 0, such as 2.5")
}

pub(super) fn one_of<T>(values: impl IntoIterator<Item = T>) -> impl TypedValueParser<Value = T>
where
    T: ToString + Copy + Send + Sync + 'static,
{
    let named: Vec<(&str, T)> = values
        .into_iter()
        .map(|value| (&*value.to_string().leak(), value))
        .collect();
    PossibleValuesParser::new(named.iter().map(|(name, _)| *name)).try_map(move |text| {
        let found = named
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&text));
        found.map(|(_, value)| *value).ok_or("no such value")
    })
}
