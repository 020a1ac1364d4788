//! The library and the binary, against brute force and against answers worked out by hand.

mod brute_force;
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
mod repairs;
mod routes;
mod scenes;
mod svg;
mod tables;
mod tiled;
mod tours;
mod views;
