//! The `--data` option.

use std::path::PathBuf;

use govexe_daemon::Home;

pub const USUAL_FOLDER: &str = "govexe-data";

#[derive(Clone, clap::Args)]
pub struct DataFolder {
    /// The data folder.
    #[arg(long, value_name = "DIR", env = "GOVEXE_DATA", default_value = USUAL_FOLDER, global = true)]
    data: PathBuf,
}

impl DataFolder {
    pub fn home(&self) -> Home {
        Home::new(&self.data)
    }
}
