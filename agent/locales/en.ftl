## Conversation

help = I read the documents, run the checks and draft each step. You sign: I cannot.
help-propose = Propose a step: "propose procurement → payment for project ER-2026-0142", "certify ER-2026-0142", "suspend ER-2026-0142 because …". Attach the documents, or I will ask.
help-create = Begin a project: create "Viale hospital", with the decree attached.
help-facts = State facts: "contract A-12, amount 1250000.00, date 2026-03-05". Part several contracts with semicolons.
help-ask = Ask: "status", "history", "accounts … as of 2026-12-31", "search …", "my pending".
help-refuse = Send a draft back: "refuse ER-2026-0142 because …". To reach someone: "I need a person".
help-steps = Steps: { $steps }.
propose-noun = propose { $noun }
unclear = I did not understand that, and did nothing. Write "help" for examples.
how-to-ask = I drafted nothing, since that does not read as a request. For the { $step }, write "{ $command }" and one project's id.
one-at-a-time = I drafted nothing: each step has its own documents and signatures. Ask for them one by one, with the project's id: { $commands }.
negated = Understood: I am drafting nothing.
acknowledged = Noted. A message never counts as a signature; "my pending" shows what waits for yours.
cannot-sign = I cannot sign for anyone: I hold no official's key.
person-called = I have told the person who runs the service, with your message.
asks-for-person = { $who } asks for a person: { $text }
or-cancel = To drop this, write "cancel".
cancelled = I have dropped the request. Nothing has changed.
nothing-to-cancel = No question is open. To withdraw a draft: "refuse ER-2026-0142 because …".
unanswered = I have dropped the request, since my question went unanswered. You can make it again.
replaced = I have dropped the earlier request, which was incomplete.
nothing-changed = Nothing was drafted or changed.

## Failures

unavailable = I could not finish, because a service is not answering. Nothing is lost: try again in a few minutes. The operator has been told.
broken = I could not finish, because of a fault in the system. The operator has been told.
denied-no-mandate = You have no mandate in force. Ask the operator to check it.
denied-observer = Your role may ask questions, but not propose or withdraw steps.
denied-index-behind = My copy of the public ledger is behind, and I do not work from old data. Try again in a few minutes.
denied-component = The committee does not approve this version of the agent. The operator has been told; ask again afterwards.
denied-grant-ended = The request is too old to go on with. Make it again.
denied-not-shared = The data-sharing rules do not allow that lookup. The operator has been told.
request-failed = A request by { $who } failed: { $detail }
system-down = I could not consult { $system }: { $detail }

## Finding the project and the step

name-the-project = Which project? Give me its id, such as ER-2026-0142; "search" and part of its name finds it.
no-projects = There are no projects yet.
no-such-project = I found no project for "{ $subject }".
which-project = There are several projects. Ask again with the id of one:
illegal-create = A new project cannot begin with { $step }.
illegal-active = { $project } is in the { $stage } stage, where its rules do not allow that step ({ $step }).
already-there = { $project } is already in the { $stage } stage. Name the step that you want to record.
illegal-suspended = { $project } is suspended in the { $stage } stage, so that step ({ $step }) is not allowed.
illegal-closed = { $project } was closed in the { $stage } stage, so neither that step ({ $step }) nor any other is allowed.
illegal-annulled = { $project } was annulled in the { $stage } stage, so neither that step ({ $step }) nor any other is allowed.
illegal-busy = Another step is out for signature. Once it is entered, this one may be allowed.
possible-steps = Possible steps: { $steps }.
which-step = That could be more than one step. Ask again with one: { $options }.
edge-option = "{ $command } … to { $to }"
not-handed-over = { $project } has not been handed over, so there is nothing to continue.
already-continued = { $project } already continues as { $successor }.

## Evidence

attach = Please attach: { $documents }.
state = Please tell me: { $facts }.
example-code = { $field }, as in "{ $word } A-12"
example-text = { $field }, as in { $word } "…"
example-number = { $field }, as in "{ $word } 7"
example-date = { $field }, as in "{ $word } 2026-03-05"
example-money = { $field }, as in "{ $word } 1250000"
stray-figure = I cannot tell what "{ $figure }" stands for, so I took no facts from that message. Give them again, each after its name, as in "amount 1000" or "date 2026-03-05", with titles in quotes. If none is needed, write "go on".
stated-twice = The message gives two values for { $field }. Give the facts again with one, or part the items with semicolons.
unreadable-file = I could not read { $file }: { $cause }
no-document-registry = I have no access to a document registry. Attach { $number }.
no-such-document = The document registry has no { $number }. Check the number, or attach it.
a-document = document
class-assumed = I did not recognise { $file }, and took it for the { $class }.
too-many-items = A step holds up to { $most } items. Divide it.

## Checks

blocked = Cannot be drafted
warnings = Warnings
give-a-reason = To go ahead anyway, answer "because …" with your reason: it is recorded under your name, and the signers see it. Or correct a fact.
check-unknown = I could not check this: a value is missing or in another currency, or a system is not answering.
sources-differ = { $field }: I took { $chosen }, but there is also { $other }.
value-doubtful = { $field }: I read { $value }, but { $doubt }.
doubt-cited = { $doubt } (p. { $page }: "{ $quote }")
confirm-or-correct = Compare with the document, then answer "confirm" or state the right value. Your confirmation is recorded under your name.
value-confirmed = { $field }: confirmed ({ $by })
advisory-summary = Summary by an AI model, for guidance only: { $summary }
about-file = { $file }: { $detail }
pages-unread = I did not read { $count } of the scanned pages of { $file }: there are too many.
not-signed = It has no digital signature.
signature-holds = It is as it was signed.
revocation-not-checked = Revocation was not checked.
time-only-claimed = The time of signing is the signer's own claim.
unattested-steps = Steps signed outside this system: { $count }. I do not know their amounts, so the accounts may be incomplete.
fact-missing = The fact { $field } is missing.
unknown-contract = The project has no contract { $contract }. It has: { $known }.
other-currency = Contract { $contract } is in { $expected }, and an amount is in { $found }.
how-to-correct = Say which step or certificate to correct, and the right value: "correct ER-2026-0142 certificate 4 amount 12480000 because …". "history" numbers the steps.
nothing-to-correct = The project has no such step. "history" numbers them.
which-item = { $count } items fit. Ask again with the contract, or with the step and the item.
cannot-correct = Step { $step } ({ $kind }) has no { $field }.

## Drafts

draft = Draft
begins-in = The project begins in the { $to } stage.
stays-in = Stage: { $to }.
moves = The project moves from { $from } to { $to }.
item-of = Item { $number } of { $count }
with-note = { $text } ({ $note })
key = key { $key }
from-system = from { $system }
from-document = { $class }, p. { $page }
from-model = read by an AI model: { $class }, p. { $page }
from-person = stated by { $role }
from-history = from an earlier step
from-today = today
justification = Reason given by { $who } for going ahead: { $reason }
to-be-signed-by = To be signed by: { $signers }.
no-signer = Nobody can sign for { $role } today: too few holders are in office. Tell the operator.
no-signer-for-amount = Nobody can sign this amount for { $role }: too few holders are in office with such a limit. Tell the operator.
queued = { $project } has another step out for signature. Your { $step } waits its turn ({ $ahead } ahead), and I will check it then.
left-the-queue = Your { $step } for { $project } left the queue undrafted.
news = { $project }, { $step }: { $news }
partly-signed = signed by { $signed }. Waiting for { $missing }.
substituted = a signer has changed. It is now to be signed by { $missing }.
receipt = Entered: { $step } · { $project } · { $title }
signed-by = Signed by
public-entry = Public entry
final = the entry is now final.
rolled-back = the network dropped the entry before it was final, and I have sent it again. Nobody needs to sign again.
stuck = the entry is delayed. I keep trying, and the operator has been told.
stuck-alert = Transaction { $tx } of { $project } is not getting on chain: { $detail }
submission-delayed = { $project } has all its signatures, but I could not send it yet. I keep trying; the signatures are kept.
refused = { $who } sent the draft back: { $reason }
expired = the draft expired without all its signatures. It can be proposed again.
overtaken = a suspension or an annulment goes first. I have withdrawn the draft, and will check it again in its turn.
signer-lapsed = a signer's mandate no longer covers it. I am making a new draft, which needs signing.
stale-registry = the list of signers has changed, so the signatures given no longer count. I am making a new draft.
stale-network = a technical condition of the network has changed, so the signatures given no longer count. I am making a new draft of the same step.
stale-project = the project has changed meanwhile. I am checking the step again.
how-to-refuse = To send a draft back I need the project and the reason: "refuse ER-2026-0142 because …".
no-draft = { $project } has no draft out for signature.
refusal-recorded = The draft of { $project } is withdrawn. Your reason is on record.
refusal-not-yours = Only its proposer, or a holder of a role that signs it, can send it back.
refusal-too-late = It has all its signatures and has been sent. If it is wrong, propose a correction.

## Answers

latest-projects = Latest projects:
projects-found = Projects:
how-to-search = Say what to look for: a project's id, part of its name, a file, a contract or a tax id.
found-in-system = In { $system }:
contract-number = contract { $contract }
not-published = amount not published
and-more = And { $count } more. Add words to narrow it.
pending = Waiting for your signature:
nothing-pending = Nothing is waiting for your signature.
awaiting = waiting for { $signers } to sign.
being-entered = signed, and on its way to the public ledger.
queue-behind = Requests waiting behind it: { $count }.
stage = Stage
expediente = File
tender = Tender
budget = Official budget
status-active = active
status-suspended = suspended
status-closed = closed
status-annulled = annulled
continued-by = It continues as { $successor }.
contracted = Contracted
amended = Amended
redetermined = Redetermined
certified = Certified
paid = Paid
owed = Owed
retained = Retained
advance_outstanding = Advance outstanding
deducted = Fines and deductions
as-of = As of { $date }, by the date of each act.
no-contracts = No contract is recorded.
contract-heading = Contract { $contract }: { $state }
all-contracts = All contracts in { $currency }
running = running
terminated-on = terminated on { $date }
provisionally-received-on = provisionally received on { $date }
finally-received-on = finally received on { $date }
extended-by = extended by { $days } days
earlier-steps = Earlier steps, which "govexe verify" lists in full: { $count }.
act-of = act of { $date }
unattested = signed outside this system
step-note = { $act }; entered on { $anchored }; signed by { $signers }; entry { $tx }
despite-warning = despite a warning, because { $reason }

## Reminders

reminder = Reminder: { $project } · { $title }
remind-certificate = Certificate { $number } of contract { $contract } fell due on { $due }, and { $owed } is owed.
remind-warranty = The warranty of contract { $contract } ends on { $ends }. The final reception is due.
remind-suspension = The project has been suspended since { $since }. It should be resumed or annulled.

## The Watcher

flag = Red flag: { $name }
flag-about = { $project } · { $title } · { $step }, { $stage }.
flag-of-draft = still a draft
flag-on-chain = entry { $tx }
flag-advisory = { $why } This is a reason to look. It proves nothing and stops nothing.
flag-split = split purchase
why-split = A purchase can be cut into pieces to avoid a tender.
flag-near-cap = amendments just under the cap
seen-near-cap = Amendments to contract { $contract } come to { $total } on { $value }, just within the cap of { $cap }%.
why-near-cap = A change can be sized to the cap and not to the need.
flag-paid-early = payment before the contract
seen-paid-early = A payment of { $amount } is dated { $paid }, and contract { $contract } is dated { $signed }.
why-paid-early = The contractor may have been chosen before the award.
flag-precedent = award far above precedent
seen-precedent = The award is { $share }% of the official budget. In the last { $count } awards the median was { $usual }%, and over { $fence }% is unusual.
why-precedent = The price may be inflated, or the budget out of date.
flag-off-hours = signed outside office hours
seen-off-hours = { $who } signed on { $date } at { $time }, outside the hours from { $opens } to { $closes }.
seen-day-off = { $who } signed on { $date } at { $time }, which is not a working day.
why-off-hours = Someone else may have the key, or the step may have been rushed past review.
flag-other-supplier = the contractor differs between documents
seen-other-supplier = Contract { $contract } appears with different tax ids: { $each }.
supplier-per = { $id } ({ $source })
as-awarded = as awarded
why-other-supplier = The money may go to someone who did not win the contract.
flag-signature = document without a trusted signature
why-signature = The signed document is the legal act, and this step would rest on one that is not shown to be.
flag-single-bid = single bid (R018)
seen-single-bid = Tender { $tender } drew one bid.
why-single-bid = Other bidders may have been kept away.
flag-short-period = short time to bid (R003)
seen-short-period = Tender { $tender } was published on { $date } and awarded { $days } days later, so bidders had under { $least } days.
why-short-period = A short time favours whoever knew beforehand.

## Auditors' questions

help-audit = Audit: "who signed certificate 7?", "how much is owed?", "what was signed despite a warning?", "which tenders had one bidder?", "was this file evidence?".
all-projects = All projects
unread-words = I took no account of "{ $words }", which names no project.
unread-figure = I cannot tell what "{ $words }" stands for, and will not answer without it. Name a project by its id, and a date as in "as of 2026-12-31".
which-file = I cannot tell without the file. Ask again with it attached, or with its SHA-256.
cite = step { $step }, { $kind }, entered on { $anchored }, entry { $tx }
entry = entry { $tx }
through-entry = from the records up to entry { $tx }
more-rows = And { $count } more. Name a project, or use "govexe export".
unknown-steps = Steps signed outside this system: { $count }. I do not know what they say, so this answer may be incomplete.
withheld = withheld from your role
reason-withheld = The reason is withheld from your role, or is no longer kept.
despite-withheld = despite a warning; the reason is withheld from your role
found-projects = Projects found: { $count }.
found-contracts = Contracts: { $count }.
balance = contract { $contract }: certified { $certified }, paid { $paid }, owed { $owed }
found-steps = Steps found: { $count }.
name-unknown = name unknown
was-seated = in the registry for that role when the step was entered
was-not-seated = NOT in the registry for that role when the step was entered
term = term { $from } to { $until }: { $verdict }
term-unknown = I know no dates for their term of office
in-office = in office on the day of the act and on that of the entry
in-office-later = in office on the day of the entry, and NOT on that of the act
out-of-office = NOT in office on the day of the entry
registry-then = registry of entry { $tx }, which gives the acts of appointment as { $hash }
found-amended = Contracts whose scope changed by more than { $percent } %, at their own prices and without redeterminations: { $count }.
amended-by = contract { $contract }: { $share }, { $amended } on { $contracted }; apart, { $redetermined } redetermined
no-threshold = I cannot tell: the rules give no purchasing threshold to compare with. The operator can add one.
found-splits = Awards that look like a split purchase, by the threshold in force on each date: { $count }. This is a lead, and proves nothing.
found-single = Tenders with one bidder: { $count }. With another number: { $others }.
bidders-unknown = Tenders whose number of bidders is unknown: { $count }.
system-answer = system's answer { $hash }
found-overrides = Steps signed despite a warning: { $count }.
found-readings = Facts read by an AI model: { $model }. Read by a fixed pattern: { $pattern }. From a system: { $system }. Stated by a person: { $person }. From an earlier step or the calendar: { $other }.
read-by-model = read by the AI model { $model } on p. { $page } of document { $hash }
read-by-pattern = read by a pattern on p. { $page } of document { $hash }
confirmed-by = confirmed by { $who }
not-confirmed = no separate confirmation
item-in = item { $item } in { $project }
is-evidence = Yes: this very file, byte for byte, was evidence for:
other-evidence = Not for the { $step }. This very file was evidence for:
not-evidence = No: no step had this file as evidence. A copy that was scanned or saved again is another file.
cannot-examine = I cannot tell: { $why }
valid-when-signed = Yes: it is as it was signed, and each certificate was valid at the time of signing, whether or not it has expired since.
signature-invalid = No: the signature is not valid. { $why }
signature-untrusted = It is as it was signed, but I cannot vouch for the signature. { $why }
project-held = { $project } is on hold: its records do not match the public ledger. No step can be drafted until the operator clears it.
