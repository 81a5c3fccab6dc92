//! The user's own command with an error's remedies applied, ready to paste.

use clap::Command;
use regretless_error::{Advice, Edit, Error, Setting, setting, shell_word};

/// What to say after the problems. `arguments` follow the program's name.
///
/// There is nothing to say unless the new command differs from the old, and is one that `cli` takes.
pub(crate) fn advice(error: &Error, arguments: &[String], mut cli: Command) -> Option<String> {
    let offers: Vec<_> =
        error.advice().iter().filter_map(|advice| offer(advice, arguments, &mut cli)).collect();
    (!offers.is_empty()).then(|| offers.join("\n"))
}

fn offer(advice: &Advice, arguments: &[String], cli: &mut Command) -> Option<String> {
    let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
    let mut words = arguments[..end].to_vec();
    for edit in &advice.edits {
        apply(edit, &mut words, cli);
    }
    words.extend_from_slice(&arguments[end..]);
    if words == arguments {
        return None;
    }
    words.insert(0, cli.get_name().into());
    cli.try_get_matches_from_mut(&words).ok()?;
    let words: Vec<_> = words.iter().map(|word| shell_word(word)).collect();
    Some(format!("{}, run\n  {}", advice.lead_in, words.join(" ")))
}

/// Takes every use of the edit's flag out of `words`, and puts what should stand in their place last.
fn apply(edit: &Edit, words: &mut Vec<String>, cli: &Command) {
    let flag = setting(edit.setting().name).flag();
    let takes_value = cli.get_subcommands().flat_map(Command::get_arguments).any(|known| {
        known.get_long() == flag.strip_prefix("--") && known.get_action().takes_values()
    });
    let (mut old, mut given) = (std::mem::take(words).into_iter(), Vec::new());
    while let Some(word) = old.next() {
        match word.split_once('=') {
            Some((name, value)) if name == flag => given.push(value.to_owned()),
            _ if word != flag => words.push(word),
            _ if takes_value => given.extend(old.next()),
            _ => {}
        }
    }
    let given = given.iter().flat_map(|value| value.split(','));
    words.extend(edit.applied_to(given).iter().flat_map(Setting::arguments));
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use regretless_error::Problem;

    use super::*;

    fn mended(command: &str, edits: &[Edit]) -> Option<String> {
        let problems = edits.iter().map(|edit| Problem::new("", "").edit(edit.clone()));
        let arguments: Vec<_> = command.split(' ').map(String::from).collect();
        let cli = crate::cli::Cli::command();
        let advice = advice(&Error::Invalid(problems.collect()), &arguments, cli)?;
        advice.split_once("regretless ").map(|(_, command)| command.into())
    }

    #[test]
    fn edits_join_the_flags_that_were_given() {
        let edits = [
            Edit::Add(setting("ignore").with(["it's", "b"])),
            Edit::Set(setting("group").is("patient id")),
            Edit::Add(setting("na").with(["-9"])),
            Edit::Drop(setting("decompose")),
            Edit::Drop(setting("repeats")),
        ];
        let old =
            "evaluate --ignore=a --decompose --out o --group g --ignore b --repeats 2 -- -c.csv";
        let new = r"evaluate --out o --ignore 'a,b,it'\''s' --group 'patient id' --na=-9 -- -c.csv";
        assert_eq!(mended(old, &edits).as_deref(), Some(new));
    }

    #[test]
    fn no_command_is_offered_that_would_fail_again() {
        let ignore = [Edit::Add(setting("ignore").with(["a"]))];
        assert_eq!(mended("fit c.csv --from run --out m", &ignore), None);
        assert_eq!(mended("evaluate c.csv --out o --ignore a", &ignore), None);
    }
}
