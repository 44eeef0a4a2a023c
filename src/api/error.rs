//! Why a record could not be used.

use std::io::ErrorKind;

/// Why a record could not be read, written or replayed. Each has the cause in words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// A file could not be read or written.
    #[error("{1}")]
    Io(ErrorKind, String),
    /// The record is at fault, or what was asked of it.
    #[error("{0}")]
    Invalid(String),
}

impl RecordError {
    pub(super) fn of(error: anyhow::Error) -> Self {
        let text = format!("{error:#}");
        match error.downcast_ref::<std::io::Error>().filter(|it| it.raw_os_error().is_some()) {
            Some(cause) => Self::Io(cause.kind(), text),
            None => Self::Invalid(text),
        }
    }
}
