//! Tools that tell the agent the rules.

use std::collections::BTreeMap;

use govexe_config::{
    CheckSpec, Configuration, Deadlines, FieldSpec, StepSpec, System, Tables, Words,
};
use govexe_core::{
    Date, Digest, Field, KeyHash, Kind, Money, ProjectId, ProjectState, Role, Stage, Text, TxHash,
    attestation::DeploymentRules, rules::Edge,
};
use govexe_reading::Notation;

wire! {
    /// The words of the service, and who is speaking.
    pub struct Describe {}

    pub struct Service {
        pub official: Person,
        pub roles: BTreeMap<Role, Text>,
        /// Of every published version, since projects stay on theirs.
        pub kinds: BTreeMap<Kind, KindWords>,
        pub notation: Notation,
        pub complaints: Text,
        /// The names of the adapters that are on, by what they answer.
        pub systems: BTreeMap<System, Vec<String>>,
        /// Whether some model may put a record into plain words.
        pub summaries: bool,
    }

    pub struct KindWords {
        pub label: Text,
        pub verbs: Words,
        pub nouns: Words,
    }

    pub struct Person {
        pub id: String,
        pub name: String,
        pub roles: Vec<Role>,
        pub key: Option<KeyHash>,
    }

    /// Where a project stands, and the edges that it may take. With no project, the Creates.
    pub struct LegalTransitions {
        pub project: Option<ProjectId>,
    }

    pub struct Position {
        /// Absent before a Create.
        pub state: Option<(TxHash, ProjectState)>,
        pub version: u32,
        pub edges: Vec<Edge>,
        /// Whether another session holds the project's turn.
        pub busy: bool,
    }

    pub struct ListPreconditions {
        pub version: u32,
        pub kind: Kind,
        pub to: Stage,
    }

    /// The part of a configuration that one kind of step uses.
    pub struct Preconditions {
        pub step: StepSpec,
        pub fields: Vec<FieldSpec>,
        pub checks: Vec<(Field, CheckSpec)>,
        /// The label of every class of document.
        pub classes: BTreeMap<Field, Text>,
        pub deadlines: Deadlines,
        pub tables: Tables,
        /// In the jurisdiction's time zone.
        pub today: Date,
        pub configuration: Digest,
        pub deployment: DeploymentRules,
    }

    /// The seated keys of each role whose holders are in office, and may sign for these amounts.
    pub struct LookUpSigners {
        pub roles: Vec<Role>,
        pub amounts: Vec<Money>,
    }

    pub struct Holder {
        pub key: KeyHash,
        /// Absent for a key that the committee seated and the mandates do not yet name.
        pub official: Option<Person>,
    }
}

impl Preconditions {
    /// The daemon answers with this, and a replay checks that it did.
    pub fn of(
        rules: &Configuration,
        configuration: Digest,
        wanted: &ListPreconditions,
        tables: Tables,
        today: Date,
        deployment: DeploymentRules,
    ) -> Option<Self> {
        let policy = &rules.policy;
        let step =
            StepSpec { into: BTreeMap::new(), ..policy.step(&wanted.kind, wanted.to)?.clone() };
        let check = |name: &Field| Some((name.clone(), policy.checks.get(name)?.clone()));
        let classes = rules.documents.classes.iter();
        Some(Self {
            fields: policy
                .fields
                .iter()
                .filter(|it| step.has_fact(it.name.as_str()))
                .cloned()
                .collect(),
            checks: step.checks.iter().map(check).collect::<Option<_>>()?,
            classes: classes.map(|(name, class)| (name.clone(), class.label.clone())).collect(),
            deadlines: rules.service.deadlines.clone(),
            step,
            tables,
            today,
            configuration,
            deployment,
        })
    }
}

tool!(Describe => Service, "service.describe", Read, [Clerk]);
tool!(LegalTransitions => Position, "state_machine.legal_transitions", Read, [Clerk, Auditor]);
tool!(ListPreconditions => Preconditions, "preconditions.list", Read, [Verifier]);
tool!(LookUpSigners => BTreeMap<Role, Vec<Holder>>, "registry.lookup", Read, [Composer]);
