//! Recordings, read back out of the page that holds them.

#[cfg(feature = "crowd")]
mod crowd;
mod frames;
mod lines;
#[cfg(feature = "live")]
mod live;
mod reader;
#[cfg(feature = "sim")]
mod sim;
