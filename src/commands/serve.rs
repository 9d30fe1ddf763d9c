//! `govexe serve`

use govexe_daemon::{Chain, Daemon};
use tokio::signal::unix::{SignalKind, signal};

use crate::{COMPONENT, data::DataFolder, output::Verdict};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataFolder,
}

pub async fn run(args: Args) -> anyhow::Result<Verdict> {
    let stop = stop_signal()?;
    let home = args.data.home();
    let settings = home.settings()?;
    let chain = Chain::open(&home, &settings).await?;
    let network = settings.chain.network;
    let daemon = Daemon::start(home.clone(), settings, chain, COMPONENT).await?;
    eprintln!("Serving {} on {network}. Stop with Ctrl-C.", home.root().display());
    stop.await;
    daemon.stop().await;
    Ok(Verdict::Fine)
}

/// Ends at Ctrl-C or SIGTERM. It listens from this call on, awaited or not.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
