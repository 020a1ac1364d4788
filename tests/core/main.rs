//! The library and the binary, against brute force and against answers worked out by hand.

mod asking;
mod brute_force;
mod cameras;
mod cli;
mod coverage;
mod floods;
mod formats;
mod import;
mod layers;
mod ldtk;
mod levels;
mod links;
mod meshing;
mod planning;
mod repairs;
mod routes;
mod scenes;
mod studies;
mod svg;
mod tables;
mod tiled;
mod tours;
mod views;
