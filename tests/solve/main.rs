//! The rules and the solver, against plain versions of both and against published figures.

mod agreement;
mod connect_four;
mod drops;
mod enumeration;
mod figures;
mod legality;
mod limits;
mod plain;
mod show;
