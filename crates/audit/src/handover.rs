//! The links by which a project moves to a newer rulebook or deployment. No validator sees them.

use std::collections::BTreeMap;

use govexe_core::{Action, rules::HANDOVER};

use crate::{Finding, Report, Unproven};

pub(crate) fn link(report: &mut Report) {
    let steps = report.projects.iter().enumerate().flat_map(|(index, project)| {
        project.steps.iter().map(move |step| (step.tx, (index, step.from, step.state.clone())))
    });
    let steps: BTreeMap<_, _> = steps.collect();
    for index in 0..report.projects.len() {
        let project = &report.projects[index];
        let Some((handover, create)) = project.continues.zip(project.steps.first()) else {
            continue;
        };
        let (id, tx, stage) = (project.id.clone(), create.tx, create.state.stage);
        let Some((earlier, left_in, closed)) = steps.get(&handover) else {
            report.unproven.push(Unproven::Handover { project: id, handover });
            continue;
        };
        let problem = match &report.projects[*earlier].continued_by {
            _ if (closed.action, closed.kind.as_str()) != (Action::Close, HANDOVER) => {
                format!("it continues {handover}, which is not a handover")
            }
            _ if *left_in != Some(stage) => {
                format!("it continues in {stage}, and {} was in another stage", closed.id)
            }
            Some(other) => format!("{} was already continued by {other}", closed.id),
            None => {
                report.projects[*earlier].continued_by = Some(id);
                continue;
            }
        };
        report.faults.push(Finding::new(format!("{id} step 1"), tx, problem));
    }
}
