//! The PDF files of a homework.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use page_renderer::strings::Phrase;
use rayon::prelude::*;
use serde_json::json;

use super::answers_csv::format_answers_csv;
use super::assignment::{Assignment, Exercise};
use super::variants::{Instance, InstanceFactory};
use crate::export::fragment::Fragment;
use crate::files::Files;

const TEMPLATE: &str = include_str!("../typst/homework.typ");

/// Returns a sheet for each student of `assignment`, and if `has_keys` their keys and `answers.csv`.
pub fn render_homework(
    factory: &InstanceFactory,
    assignment: &Assignment,
    exercises: &[Exercise],
    has_keys: bool,
) -> Result<Files> {
    let instances = create_instances(factory, assignment, exercises)?;
    let fragments =
        instances.iter().flatten().flat_map(|it| [&it.question, &it.cited_material, &it.solution]);
    let fragments = fragments.unique_by(|fragment| &fragment.html).cloned().collect_vec();
    let markups = factory.typesetter.convert_to_typst(&fragments, factory.book)?;
    let markups: HashMap<&str, String> =
        fragments.iter().map(|it| it.html.as_str()).zip(markups).collect();
    let format_argument = |fragment: &Fragment| match fragment.html.is_empty() {
        true => "none".to_owned(),
        false => format!("[\n{}\n]", markups[fragment.html.as_str()]),
    };

    let context = factory.book.context;
    let edition = &context.book.editions[0].edition;
    let strings = &edition.strings;
    let render_pdf = |(index, is_key): (usize, bool)| -> Result<(String, Vec<u8>)> {
        let student = &assignment.students[index];
        let mut body = instances[index].iter().map(|instance| {
            // A sheet's source never holds the solution, so no template can show it.
            let solution = if is_key { format_argument(&instance.solution) } else { "none".into() };
            let question = format_argument(&instance.question);
            format!(
                "#problem({question}, {}, {solution})\n",
                format_argument(&instance.cited_material)
            )
        });
        let data = json!({
            "lang": strings.lang,
            "title": assignment.settings.title,
            "instructions": assignment.settings.instructions,
            "course": context.get_course(edition),
            "name": student.name,
            "id": strings.phrase(Phrase::StudentId).replace("{}", &student.id),
            "cited_material": strings.phrase(Phrase::CitedMaterial),
            "key_notice": is_key.then(|| strings.phrase(Phrase::AnswerKey)),
        });
        let directory = if is_key { "keys" } else { "sheets" };
        let path = format!("{directory}/{}.pdf", student.format_file_stem());
        Ok((path, factory.typesetter.compile_pdf(TEMPLATE, &body.join(""), &data)?))
    };
    let kinds: &[bool] = if has_keys { &[false, true] } else { &[false] };
    let documents = (0..instances.len()).cartesian_product(kinds.iter().copied()).collect_vec();
    let mut files: Files = documents.into_par_iter().map(render_pdf).collect::<Result<_>>()?;
    if has_keys {
        files.insert(
            "answers.csv".into(),
            format_answers_csv(&assignment.students, exercises, &instances)?,
        );
    }
    Ok(files)
}

/// Returns, for each student, an instance of each of `exercises`, and reports those that do not vary.
fn create_instances(
    factory: &InstanceFactory,
    assignment: &Assignment,
    exercises: &[Exercise],
) -> Result<Vec<Vec<Instance>>> {
    let originals: Vec<_> = exercises.iter().map(|it| factory.create_original(it)).try_collect()?;
    for exercise in exercises {
        let remark = if factory.has_variants(exercise) {
            "varies by student"
        } else {
            "is the same for everyone"
        };
        eprintln!("{:>12} {} {remark}", "Exercise", exercise.name);
    }
    let create_sheet = |seed: String| {
        let create_instance =
            |(exercise, original): (&Exercise, &Instance)| match factory.has_variants(exercise) {
                true => factory.sample_instance(exercise, original, &seed),
                false => Ok(original.clone()),
            };
        exercises.iter().zip(&originals).map(create_instance).collect()
    };
    assignment
        .students
        .par_iter()
        .map(|student| create_sheet(assignment.format_seed(student)))
        .collect()
}
