//! Writes a whole problem package in the Kattis format.

mod statement;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use foldhash::HashSet;

use super::answer::ReferenceSolver;
use super::error::Error;
use super::generate::{Generated, NewFolder, SetWriter, UNLIMITED_FILE, cases_per_file, padded, strong_set};
use super::problem::{Case, Problem};
use super::read::Naming;
use super::strength::CasePool;
use statement::statement;

/// A version of the Kattis problem package format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackageFormat {
    /// 2025-09, the only one that BAPCtools reads.
    Current,
    /// The one from before there were versions. problemtools reads this, but not 2025-09.
    Legacy,
}

/// The copy of inarow that goes into the validator.
pub enum Engine {
    Executable(PathBuf),
    /// What `pip install` gives in place of an executable.
    PythonModule(PathBuf),
}

/// What to package, and how.
pub struct Package<'a> {
    pub problem: &'a Problem,
    /// The name to show, where the problem has no title.
    pub name: &'a str,
    pub format: PackageFormat,
    pub engine: Engine,
    pub seed: u64,
}

impl Package<'_> {
    /// Writes it as [`generate`](super::generate) writes a test set, and counts its secret tests.
    pub fn write(&self, folder: &Path, progress: &dyn Fn(usize, usize)) -> Result<Generated, Error> {
        let (problem, mut folder) = (&bounded(self.problem)?, NewFolder::new(folder)?);
        let statements = match self.format {
            PackageFormat::Current => "statement",
            PackageFormat::Legacy => "problem_statement",
        };
        // Each case has one right answer, so a judge's default output validator will do.
        self.add_input_validator(&mut folder, problem)?;

        let name = if problem.title.trim().is_empty() { self.name } else { &problem.title };
        folder.add_file("problem.yaml", self.metadata(name))?;
        folder.add_folder(statements)?;
        // The current format takes the name from problem.yaml.
        let heading = if self.format == PackageFormat::Legacy { name } else { "" };
        folder.add_file(&format!("{statements}/problem.en.tex"), statement(problem, heading))?;
        folder.add_folder("submissions/accepted")?;

        let reference = ReferenceSolver::new(problem);
        let pool = CasePool::new(&reference, self.seed)?;
        let secret = strong_set(&reference, &pool, self.seed);
        let mut writer =
            SetWriter { reference: &reference, naming: Naming::Kattis, folder: &mut folder, progress };
        writer.write("data/sample/", 1, [self.sample(&pool, &secret)])?;
        let generated = writer.write("data/secret/", secret.len(), secret)?;
        folder.keep();
        Ok(generated)
    }

    fn metadata(&self, name: &str) -> String {
        // By its UUID an archive knows a problem, whatever its name.
        let uuid = uuid::Builder::from_random_bytes(fastrand::u128(..).to_le_bytes()).into_uuid();
        // A JSON string is a YAML string too.
        let common = format!("name: {}\nuuid: {uuid}\n", serde_json::Value::from(name));
        match self.format {
            PackageFormat::Current => format!("problem_format_version: 2025-09\ntype: pass-fail\n{common}"),
            PackageFormat::Legacy => common,
        }
    }

    /// Adds a folder that runs `inarow judge validate`. It is flat, since DOMjudge flattens it.
    fn add_input_validator(&self, folder: &mut NewFolder, problem: &Problem) -> Result<(), Error> {
        let name = "input_validators/inarow";
        let read = |path| std::fs::read(path).map_err(Error::at(path));
        let file = |file: &str| format!("{name}/{file}");
        folder.add_folder(name)?;
        match &self.engine {
            Engine::Executable(path) => folder.add_executable(&file("inarow"), read(path)?)?,
            Engine::PythonModule(path) => {
                let module = path.file_name().unwrap_or_default().to_string_lossy();
                folder.add_file(&file(&module), read(path)?)?;
                folder.add_executable(&file("inarow"), include_str!("launcher.sh"))?;
            }
        }
        // The format wants LF and a final line end in every text file.
        let toml: String = problem.toml.lines().flat_map(|line| [line, "\n"]).collect();
        folder.add_file(&file("problem.toml"), toml)?;
        folder.add_executable(&file("build"), include_str!("build.sh"))?;
        let call = r#"exec "$here/inarow" judge validate "$here/problem.toml" --protocol kattis -- "$@""#;
        folder.add_executable(&file("run"), format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{call}\n"))
    }

    /// A few cases with different answers. Where possible, none of them is also a secret case.
    fn sample(&self, pool: &CasePool, secret: &[Vec<Case>]) -> Vec<Case> {
        const CASES: usize = 3;
        let secret: HashSet<&Case> = secret.iter().flatten().collect();
        let mut examples: Vec<_> = pool.examples.iter().collect();
        Rng::with_seed(self.seed).shuffle(&mut examples);
        examples.sort_by_cached_key(|example| secret.contains(&example.case));
        let mut shown = HashSet::default();
        let (new, others): (Vec<_>, Vec<_>) =
            examples.into_iter().partition(|it| shown.insert(self.problem.output.render(it.answer, 1)));
        let (fewest, most) =
            (*self.problem.format.cases.start() as usize, cases_per_file(self.problem, CASES));
        let count = new.len().min(CASES).clamp(fewest, most);
        let cases = new.into_iter().chain(others).take(count).map(|example| example.case.clone());
        padded(self.problem, &Vec::from_iter(cases))
    }
}

/// A contestant must know how many cases to expect. Where the problem sets no limit, that of the largest test becomes one.
fn bounded(problem: &Problem) -> Result<Problem, Error> {
    if problem.format.max_cases().is_some() {
        return Ok(problem.clone());
    }
    let (most, toml) = (cases_per_file(problem, UNLIMITED_FILE), problem.toml.trim_start_matches('\u{feff}'));
    Problem::parse("problem.toml", &format!("max_cases = {most}\n{toml}"))
}
