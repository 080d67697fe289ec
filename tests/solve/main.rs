//! The rules and the solver, against plain versions of both and against published figures.

mod agreement;
mod drops;
mod enumeration;
mod figures;
mod legality;
mod limits;
mod plain;
mod show;
