//! One outer fold.

/// What a row does in one split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Train,
    Test,
    Unused,
}

/// One outer fold.
#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub repeat: usize,
    pub fold: usize,
    pub roles: Vec<Role>,
}

impl Split {
    pub fn rows(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(move |&row| self.roles[row] == role)
    }
}
