//! The regretless command line.
