//! The fields that a job reads, and how they are found among a file's own names.

use crate::{FormatError, decode};

/// The place of a wanted field in a record.
pub type Slot = usize;

struct Name {
    text: String,
    /// Our own names may be spelt in several ways. The user's are exact.
    is_usual: bool,
}

/// Something that a file must have, in one of several fields.
struct Need {
    label: String,
    slots: Vec<Slot>,
}

#[derive(Default)]
pub struct Wanted {
    names: Vec<Name>,
    needs: Vec<Need>,
    /// Whether every field is read, and not just the named ones.
    pub whole_record: bool,
    /// Whether the columns that are not read are kept, to be written again.
    pub all_columns: bool,
    /// Whether every line is a row of plain text, whatever it looks like.
    pub only_lines: bool,
    /// Whether a row may be any JSON value, or a line of plain text.
    pub any_value: bool,
    /// Whether rows are signed, so that one with a cell too few or too many must not pass for whole.
    pub for_signing: bool,
}

impl Wanted {
    pub fn exact(&mut self, name: &str) -> Slot {
        self.add(name, false)
    }

    pub fn usual(&mut self, name: &str) -> Slot {
        self.add(name, true)
    }

    fn add(&mut self, text: &str, is_usual: bool) -> Slot {
        self.names.iter().position(|name| name.text == text && name.is_usual == is_usual).unwrap_or_else(|| {
            self.names.push(Name { text: text.into(), is_usual });
            self.names.len() - 1
        })
    }

    pub fn need(&mut self, label: &str, slots: impl IntoIterator<Item = Slot>) {
        if self.needs.iter().all(|need| need.label != label) {
            self.needs.push(Need { label: label.into(), slots: slots.into_iter().collect() });
        }
    }

    /// For a field that the job itself supplies.
    pub fn drop_need(&mut self, label: &str) {
        self.needs.retain(|need| need.label != label);
    }

    /// The user's own name for a column that fills these slots, if they have one.
    pub fn users_name(&self, slots: &[Slot]) -> Option<&str> {
        slots.iter().map(|&slot| &self.names[slot]).find(|name| !name.is_usual).map(|name| name.text.as_str())
    }

    /// Our own spelling of a member's name, unless the user has asked for it by that very name.
    pub fn usual_spelling<'a>(&'a self, member: &'a str) -> &'a str {
        let exact = self.names.iter().find(|name| name.text == member);
        let usual = || self.names.iter().find(|name| name.is_usual && is_spelling(member, &name.text));
        exact.or_else(usual).map_or(member, |name| &name.text)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, slot: Slot) -> &str {
        &self.names[slot].text
    }

    pub fn need_count(&self) -> usize {
        self.needs.len()
    }

    /// How many of the needs these slots meet.
    pub fn needs_met(&self, slots: &[Slot]) -> usize {
        self.needs.iter().filter(|need| need.slots.iter().any(|slot| slots.contains(slot))).count()
    }

    pub fn first_unmet(&self, slots: &[Slot]) -> Option<&str> {
        let unmet = self.needs.iter().find(|need| need.slots.iter().all(|slot| !slots.contains(slot)));
        unmet.map(|need| need.label.as_str())
    }

    pub fn describe_needs(&self) -> String {
        let labels: Vec<_> = self.needs.iter().map(|need| need.label.as_str()).collect();
        if labels.is_empty() { "its columns".into() } else { labels.join(" and ") }
    }

    /// The slots that a JSON member of this name fills.
    pub fn slots_of_member(&self, member: &str) -> Vec<Slot> {
        let fits = |name: &Name| if name.is_usual { is_spelling(member, &name.text) } else { member == name.text };
        (0..self.len()).filter(|&slot| fits(&self.names[slot])).collect()
    }

    /// The slots that each column fills. Where no column has the user's very name, one in another case will do.
    pub fn slots_of_columns(&self, columns: &[&str]) -> Vec<Vec<Slot>> {
        let mut slots: Vec<_> = columns.iter().map(|column| self.slots_of_member(column)).collect();
        for (slot, name) in self.names.iter().enumerate().filter(|(_, name)| !columns.contains(&name.text.as_str())) {
            for (column, slots) in columns.iter().zip(&mut slots) {
                if !name.is_usual && column.trim().to_lowercase() == name.text.trim().to_lowercase() {
                    slots.push(slot);
                }
            }
        }
        slots
    }

    /// Checks that no two columns fill one slot.
    pub fn check_distinct(&self, filled: &[Slot]) -> Result<(), FormatError> {
        let repeated = (0..self.len()).find(|slot| filled.iter().filter(|it| *it == slot).count() > 1);
        repeated.map_or(Ok(()), |slot| Err(FormatError::RepeatedColumn(self.name(slot).into())))
    }
}

/// Takes one of our names in any case, with a space, a hyphen or nothing for the underscore: `Public Key`, `publicKey`.
pub fn is_spelling(text: &str, usual: &str) -> bool {
    let (first, second) = usual.split_once('_').unwrap_or((usual, ""));
    text.trim().split_at_checked(first.len()).is_some_and(|(start, rest)| {
        let rest = rest.strip_prefix(['_', ' ', '-']).filter(|rest| !rest.is_empty()).unwrap_or(rest);
        start.eq_ignore_ascii_case(first) && rest.eq_ignore_ascii_case(second)
    })
}

/// A file's own names, for a message. The file may be a key that was given by mistake, so what looks like one is hidden.
pub fn list_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_NAMES: usize = 40;
    const MAX_NAME_BYTES: usize = 100;
    let show = |name: &'a str| {
        if name.len() > MAX_NAME_BYTES || decode::has_encoded_run(name.as_bytes()) { "…" } else { name }
    };
    let mut shown: Vec<_> = names.into_iter().take(MAX_NAMES + 1).map(show).collect();
    if let Some(last) = shown.get_mut(MAX_NAMES) {
        *last = "and more";
    }
    shown.join(", ")
}
