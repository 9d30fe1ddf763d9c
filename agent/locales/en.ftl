## Conversation

help = I read the documents, run the checks and draft each step. You sign: I cannot.
help-propose = Propose a step: "propose procurement → payment for project { $id }", or one of these orders and the project's id. Attach the documents, or I will ask.
help-create = Begin a project, with its title in quotes: { $steps }.
help-facts = State facts: "contract A-12, amount 1250000, date 2026-03-05". Part several contracts with semicolons.
help-ask = Ask: "status", "history", "accounts" or "flags" and a project; "search …"; "my pending".
help-change = Change your draft, in its thread: "change the amount to 1300000". Send one back: "refuse { $id } because …".
help-style = To confirm each step before I draft it: "guided style". To reach someone: "I need a person".
help-steps = Steps: { $steps }.
propose-noun = propose { $noun }
unclear = I did not understand that, and did nothing. Do you want to record a step, or to ask about something? Tell me which, and for which project.
unclear-of = I am not sure what you need, and did nothing. This is where the project stands; to record a step, tell me which.
button-help = See examples
says-help = help
how-to-ask = I drafted nothing, since that does not read as a request. For the { $step }, write "{ $command } { $id }". Its signers are: { $signers }.
how-to-begin = I drafted nothing, since that does not read as a request. For the { $step }, write "{ $command }" and the project's title in quotes. Its signers include: { $signers }.
its-id = PROJECT-ID
ok-is-not-enough = An "ok" counts neither as an answer nor as a signature, and I did nothing.
files-for-what = Which step and which project are these files for? Send them again with the request. To add them to your draft, send them in its thread with "add this".
negated = Understood: I am drafting nothing.
acknowledged = Noted. A message never counts as a signature; "my pending" shows what waits for yours.
cannot-sign = I cannot sign for anyone: I hold no official's key.
person-called = I have passed your message, with its context, to: { $who }.
the-operator = the person who runs the service
was-being-asked = I was asking them this:
no-question = No question is open, and I did nothing.
no-administration = That is never done from chat, whoever asks. Mandates, limits and access are changed by whoever runs the service ({ $operator }). Signing keys and rules also need the committee's signatures.
style-direct = Your style is direct: I draft a step as soon as I have all that it needs.
style-guided = Your style is guided: I show you each step, and do not draft it until you say "draft it".
understood-by-model = An AI model took your message to be about: { $what }.
step-wanted = I take it that you want to record this step: { $step }.
steps-wanted = That is several steps, each with its own documents and signatures. First: { $step }. Once it is entered: { $then }.
move-to = the move to { $to }
shall-i-draft = Shall I draft it? Answer "draft it".
still-to-do = Of what you asked for { $project }, there remains: { $steps }.
button-go = Draft it
says-go = draft it
button-cancel = Cancel
says-cancel = cancel
button-next = Go on
button-refuse = Send back
says-refuse = refuse { $project }
button-pending = My pending
says-pending = my pending
button-person = Talk to a person
says-person = I need a person
says-guided = guided style
says-direct = direct style
link-project = The project's timeline
link-session = What the agent did
link-pack = Public pack, which anyone can verify
asks-for-person = { $who } asks for a person: { $text }
or-cancel = To drop this, write "cancel".
cancelled = I have dropped the request. Nothing has changed.
unanswered = I have dropped the request, since my question went unanswered. You can make it again.
replaced = I have dropped the earlier request, which was incomplete.
nothing-changed = Nothing was drafted or changed.

## Failures

unavailable = I could not finish, because a service is not answering. Nothing is lost: try again in a few minutes. The operator has been told.
broken = I could not finish, because of a fault in the system. The operator has been told.
denied-no-mandate = You have no mandate in force. Ask the operator to check it.
denied-observer = Your role may ask questions, but not propose or withdraw steps.
denied-index-behind = My copy of the public ledger is behind, and I do not work from old data. Try again in a few minutes.
denied-component = The committee has not approved this version of the agent, so I draft nothing until it does. Drafts that are out keep their signatures. The operator has been told; ask again afterwards.
denied-grant-ended = The request is too old to go on with. Make it again.
denied-outside-grant = I tried something that I am not allowed to do for this request, and was stopped. Nothing was done, and the operator has been told.
denied-not-shared = The data-sharing rules do not allow that lookup. The operator has been told.
request-failed = A request by { $who } failed: { $detail }
system-down = I could not consult { $system }: { $detail }

## Finding the project and the step

name-the-project = Which project? Give me its id, such as { $id }, or part of its name.
one-of-these = Which of these projects? Give me its id.
closest-project = I looked for the project by "{ $name }".
no-projects = There are no projects yet.
no-such-project = I found no project for "{ $subject }".
which-project = There are several projects. Ask again with the id of one:
illegal-create = A new project cannot begin with { $step }.
illegal-active = { $project } is in the { $stage } stage, where its rules do not allow that step ({ $step }).
already-there = { $project } is already in the { $stage } stage. Name the step that you want to record.
illegal-suspended = { $project } is suspended in the { $stage } stage, so that step ({ $step }) is not allowed.
stop-instead = A suspension stops payments too. To halt the work and still pay what is owed, resume the project and record this step: { $step }.
restart-instead = If its work was stopped, say "{ $command }".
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
incomplete = Incomplete
still-owed = Certificates worth { $owed } are unpaid.
state = Please tell me: { $facts }.
example-code = { $field }, as in "{ $word } A-12"
example-text = { $field }, as in { $word } "…"
example-number = { $field }, as in "{ $word } 7"
example-decimal = { $field }, as in "{ $word } 45.5"
may-be-unknown = If nobody knows one, say "{ $word } unknown", or "the rest unknown". A correction can state it later.
may-be-unnumbered = If the contract has no number, write "no number".
term-unit = { $field }: state it in calendar days or in months.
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
amount-not-whole = I am not sure what amount "{ $words }" is, so I took no facts from that message. Give them again with the whole figure, as in "amount 1500000" or "amount USD 5000".
figure-open = { $file }: { $why }. Which of these is right?
figure-choice = { $number }) { $field }: { $value } ({ $grounds })
figure-line = p. { $page }: "{ $line }"
figure-by-model = read by an AI model, { $grounds }
model-reads-another = an AI model reads another amount
figures-differ = { $field }: the sources differ. Which of these is right?
which-way = You speak of a reduction, and this amount would raise the contract's value. Which of these is right?
as-a-reduction = as a reduction
choose-a-figure = Answer with its number, or state another figure. Your answer is recorded under your name.
other-class = I read { $file } as another kind of document: { $class }.
other-contract = { $file } is about contract { $contract }, which is not one of this work's.
other-work = { $file } is about "{ $work }", which is recorded as { $project }. Propose it there, or attach this work's document.
unknown-work = { $file } is about "{ $work }", which does not look like this work.
other-contractor = { $file } names { $party }, who is not this contract's contractor.
two-currencies = { $field } is { $other }, and the amount is { $own }. State both in the contract's currency.
about-another-matter = { $file } is about { $matter } ({ $grounds }).
has-its-own-step = That is recorded with another step: { $step }.
has-no-step = This work's rules have no kind of step that records it, and it cannot be entered as something else.
advisory-summary = Summary by an AI model, for guidance only: { $summary }
about-file = { $file }: { $detail }
pages-unread = I did not read { $count } of the scanned pages of { $file }: there are too many.
not-signed = It has no digital signature.
signature-holds = It is as it was signed.
revocation-not-checked = Revocation was not checked.
time-only-claimed = The time of signing is the signer's own claim.
unattested-steps = Steps signed outside this system, or whose record I cannot read: { $count }. I do not know their amounts, so the accounts may be incomplete.
fact-missing = The fact { $field } is missing.
unknown-contract = The project has no contract { $contract }. It has: { $known }.
other-currency = Contract { $contract } is in { $expected }, and an amount is in { $found }.
how-to-correct = Say which step or certificate to correct, and the right value, as in "certificate 4 amount 12480000 because …". For its date, contract or certificate number, say "step 4 right contract A-12". If it never took place, say "step 4 never happened because …". "history" numbers the steps.
nothing-to-correct = The project has no such step. "history" numbers them.
no-such-order = No payment in this project stands under order { $order }.
which-item = { $count } items fit. Ask again with the contract, or with the step and the item.
cannot-correct = Step { $step } ({ $kind }) has no { $field }.
cannot-cancel = Step { $step } ({ $kind }) changes no account, so it cannot be cancelled. Its facts can be corrected.
already-right = Step { $step } ({ $kind }) already says that, so there is nothing to correct.
corrects-step = It corrects step { $step } ({ $kind }):
cancels-step = It cancels step { $step } ({ $kind }), which will count as never having taken place.
was = before: { $value }
account-after = { $whose }, after this step:
holder-contract = Contract { $contract }
holder-line = Budget line { $line }
holder-no-line = With no budget line
certificate-of = { $contract }, certificate { $number }
below-zero = { $whose }: "{ $balance }" would be { $amount }. Check the figure, or first correct the steps that rest on it.
left-out-unread = Step { $step } is left out of the accounts, since I have no record of it that I can read.
left-out-unposted = Step { $step }, item { $item }, is left out of the accounts. { $why }
not-awarded = Contract { $contract } had not been awarded.
rule-unbalanced = Its posting rule does not balance.
correct-it-first = No money moves in this project until a correction puts that right.
would-break = With this correction, another step would no longer fit. Correct or cancel that one first.
paper-contract = Contract { $number }
paper-invoice = Invoice { $number }
paper-certificate = Certificate { $number }
paper-order = Order { $number }
paper-act = Act { $number }
payee-stopped = This contractor's payments are stopped: { $places }. Record the lifting first or, if this is the deposit that the order requires, state its case.
paid-into-case = This contractor's payments are stopped: { $places }. The money must go to the case that is named, and not to them.
contract-counted = { $what } already belongs to a work: { $places }. If that one was entered by mistake, strike it off first.
invoice-counted = { $what } is already recorded: { $places }.
certificate-counted = { $what } is already recorded: { $places }.
order-counted = { $what } is already recorded: { $places }. If that step is wrong, correct it.
act-counted = { $what } is already recorded: { $places }. If that step is wrong, correct it.
invoice-overpaid = { $what } is for { $total }, of which { $paid } is paid or out for signature. { $amount } more does not fit.
may-be-counted = { $what } may be one that is already recorded: { $places }. Go ahead only if it is another.
in-step = { $project } step { $step }
in-draft = a draft of { $project }
in-this-step = another item of this step
of-contract = contract { $contract }
numbered = number { $number }
too-long = it has { $found } characters, and the limit is { $most }. Give the number or the name alone.
reason-too-long = The reason has { $found } characters, and the limit is { $most }. Ask again with a shorter one, and attach the rest.
unprintable = it has a character that cannot be shown. Type it again.
out-of-range = it must be from { $least } to { $most }.
not-a-plan = give the percentage that is to be done by the end of each month, rising to 100, as in 10/25/60/100.
year-out-of-range = its year must be from { $least } to { $most }.
amount-too-large = An amount must have at most 15 digits before its cents.
title-names-a-person = A title is public for good, and this one seems to hold personal data: { $words }. Ask again with a title that does without.
how-to-void = Name the work that was entered by mistake. If it has ended, I will ask which other work is to record that.
void-elsewhere = { $project } has ended and takes no more steps, so a work that is still running must record that it is struck off. Usually that is the one which it duplicates.
voided-by = { $project } was entered by mistake. A step of { $by } took it out of every total.
leaves-totals = That work will leave every total, for good. Its history stays.
offer-handover = { $project } keeps version { $version } of the rules, which has no such step as { $step }. The rules in force do. A handover moves the work to them with its accounts and its history, and then you can ask again.
adopted-agrees = The service has been upgraded. I took over this draft with its signatures, checked it again, and found nothing new.
adopted-warns = The service has been upgraded. I took over this draft with its signatures and checked it again. Before signing, read what I now find. If it is wrong, send it back.
adopted-not-sent = It had all its signatures, so nobody was left to weigh this. I withdrew it without sending it.
now-reads = The draft has no { $field }, and I now read { $value }.
propose-it-again = That draft came from before the upgrade, so I cannot make it again by myself. If it is still wanted, propose it again.

## Batches

batch-preview = Batch to confirm: { $step }
batch = { $count ->
    [one] Batch to sign: { $step } · one work
   *[other] Batch to sign: { $step } · { $count } works
}
batch-would-enter = { $count ->
    [one] One work would enter.
   *[other] { $count } works would enter.
}
batch-with-warnings = { $count ->
    [one] One work has warnings, and enters only with a reason:
   *[other] { $count } works have warnings, and enter only with a reason:
}
batch-want-a-reason = { $count ->
    [one] One work was not drafted, since its warnings need a reason:
   *[other] { $count } works were not drafted, since their warnings need a reason:
}
batch-failing = { $count ->
    [one] One work fails it. { $examples }
   *[other] { $count } works fail it. { $examples }
}
batch-left-out = { $count ->
    [one] 1 is left out:
   *[other] { $count } are left out:
}
batch-recorded = { $count ->
    [one] One work is already recorded or out for signature, and is not repeated: { $names }.
   *[other] { $count } works are already recorded or out for signature, and are not repeated: { $names }.
}
batch-waiting = These wait their turn, and join the batch when it comes: { $names }.
batch-and-more = And { $count } more.
batch-and-others = { $names } and { $count } more
batch-fees = Recording them costs about { $fees } ada in fees.
batch-fees-and-reserves = Recording them costs about { $fees } ada in fees, and { $kept } ada stay in the works for their later steps.
batch-shall-i = { $count ->
    [one] Shall I draft the one that has no warnings?
   *[other] Shall I draft the { $count } that have no warnings?
}
batch-give-a-reason = { $count ->
    [one] To draft the one with warnings too, answer "because …" and the reason, which is recorded in your name.
   *[other] To draft the { $count } with warnings too, answer "because …" and the reason, which is recorded in your name.
}
button-go-batch = Draft the batch
batch-too-large = A batch takes up to { $most } works. Send them in several parts.
batch-awaits-operator = The batch costs more than the hourly spending limit, so it waits for the operator's approval. I have told them, and will go on by myself.
batch-approval-wanted = { $who } asked for a batch of { $count } works that takes { $ada } ada from the wallet, which is over the hourly limit. To approve it: govexe wallet approve { $batch }
batch-awaits-funds = There are not enough funds to record the batch. I have told the operator, and will try again each hour.
batch-funds-wanted = The wallet is { $ada } ada short for the batch of { $count } works that { $who } asked for.
batch-not-funded = The batch has waited a week for funds or for the operator's approval. Send it again once that is settled.
batch-drafting = Drafting the batch: { $done } of { $count }.
batch-standing = Out for signature: { $open }. On their way: { $sent }. Recorded: { $landed }.
batch-yet-to-sign = { $count } yet to sign
batch-entered = { $count ->
    [one] The batch for { $step } is done: one step is recorded.
   *[other] The batch for { $step } is done: { $count } steps are recorded.
}
batch-dropped = { $count ->
    [one] One work has left the batch for { $step }, and is not recorded:
   *[other] { $count } works have left the batch for { $step }, and are not recorded:
}
batch-changed-meanwhile = Something changed while it waited. Send it again to see what.
says-refuse-batch = refuse the batch of { $project }
why-refuse-batch = Why do you send the batch back? Its proposer is told the reason.
batch-refused = { $count ->
    [one] I have sent back one draft of the batch.
   *[other] I have sent back { $count } drafts of the batch.
}
which-batch = I cannot tell which batch you mean. Use the button on its card, or name one of its works.
columns-read-so = This is how I read the columns of { $table }:
column = { $letter } "{ $heading }"
column-disputed = not used: another column could be "{ $field }" too
columns-unused = Not used: { $columns }.
how-to-correct-a-column = If I misread a column, say so: "column F is paid" or "ignore column F".
list-needs-an-act = I have the list. To enter its works I need you to attach one for them all: { $documents }.
list-has-nothing-new = The list has no new work that I can enter.
list-total-agrees = The contracts add up to the list's own total, { $total }.
list-total-differs = The list's own last total is { $total }, which is not the sum of the contracts that enter.
rows-are-notes = Taken for titles or notes, and not for works: { $names }.
balance-enters-unknown = { $count ->
    [one] One work lacks "{ $field }". It enters as unknown, not as zero, and can be stated later.
   *[other] { $count } works lack "{ $field }". It enters as unknown, not as zero, and can be stated later.
}
cells-unread = { $count ->
    [one] I could not read one cell, and its work enters without it:
   *[other] I could not read { $count } cells, and their works enter without them:
}
same-number-as-row = The contract in { $row } has the same number, with another contractor.
left-out-come-back = { $count ->
    [one] The row that is left out comes back in a workbook, with its reason. Correct it and send it, alone or with the rest: only what is new is added.
   *[other] The { $count } rows that are left out come back in a workbook, with their reasons. Correct them and send them, alone or with the rest: only what is new is added.
}
link-left-out = Rows that are left out
left-out-file = rows-left-out
heading-why-left-out = Why it was left out
none-outdated = There is no running work on earlier rules that I can hand over.
handover-then-continuation = Each work closes with its handover and goes on, with its accounts, under a new id. That takes two signings: first the handovers and then the continuations, which I draft by myself and which have their own cost.
suspended-stays = It is suspended, and can be handed over only once it is resumed.
pile-too-large = I can sort up to { $most } papers at a time. Send them in several parts.
pile-left-over = What is not in the batch
paper-not-recognised = I cannot tell what document it is.
paper-of-another-step = It is of another class ({ $class }), and belongs to another step.
paper-names-no-work = It gives no contract, and names no work that I can identify.
contract-not-recorded = No work has contract { $contract }.
contract-in-several = Contract { $contract } could be that of { $projects }.
pile-give-a-reason = To add those with warnings, answer "because …" and the reason.
pile-name-the-work = To place a paper, tell me its work, one to a line: "{ $file } is of { $id }".
pile-send-alone = If a work needs a figure or a correction, send its papers apart and name it.
pile-rest-dropped = I leave out what was left over. The batch stands as it is.

## Drafts

draft = Draft
preview = Before I draft it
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
to-be-signed-by = To be signed by:
signers = Signers:
has-signed = signed
yet-to-sign = yet to sign
did-not-sign = did not sign
latest-news = Latest: { $news }
on-chain = it is in entry { $tx }, which is not yet final.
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
submission-delayed = it has all its signatures, but I could not send it yet. I keep trying; the signatures are kept.
changed = its proposer asked for a change. I have withdrawn this draft, and any signature given no longer counts.
how-to-change = The draft stands, since I did not understand the change. Name the fact and one value, as in "change the amount to 1300000", or write "replace" and attach the new document.
change-needs-document = The draft stands: that fact names another item. Write "replace" or "add" and attach its document, or send the draft back and propose it again.
change-again = With that change I cannot draft it. Correct the fact, or attach another document.
no-draft-to-change = I changed nothing. A draft is changed by its proposer, in the thread where they asked for it, and only if it is their latest there.
refused = { $who } sent the draft back: { $reason }
expired = the draft expired without all its signatures. It can be proposed again.
overtaken = a suspension or an annulment goes first. I have withdrawn the draft, and will check it again in its turn.
not-sent = it was not sent. { $why } The signatures given no longer count. I am checking it again under the rules in force.
signer-barred = a signature was not taken. { $why } The draft stays out: another holder can take the place until someone signs, or it can be sent back.
stale-registry = the list of signers has changed, so the signatures given no longer count. I am making a new draft.
stale-network = a technical condition of the network has changed, so the signatures given no longer count. I am making a new draft of the same step.
stale-project = the project has changed meanwhile. I am checking the step again.
how-to-refuse = To send a draft back: "refuse { $id } because …".
why-refuse = Why are you sending back the draft of { $project } ({ $step })? Your reason is recorded, and its proposer and signers see it.
which-draft = I sent nothing back. Which of these drafts?
nothing-to-refuse = I sent nothing back: no draft waits for your signature, and none of yours is out.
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
proposed-by-you = What you proposed, and waits for others:
lapsed = No longer in office: { $who }. This draft cannot be sent with that signature.
succession-entered = What has been entered stays valid: what counts is who was in office that day.
succession-drafts = A half-signed draft is not sent with the signature of someone who has left office: I draft it again, and it is signed again. While nobody has signed, another holder of the role can take the place.
succession-how = Whoever runs the service ({ $operator }) enters the new mandate, or the substitute; the committee approves the new key.
open-drafts = Drafts out for signature:
no-open-drafts = No draft is out for signature today.
steps-of-which = I can show which steps of that kind ({ $step }) a project has had: ask again with its id. I drafted nothing.
steps-of-kind = Steps of that kind ({ $step }) entered for { $project }: { $count }.
headroom-purpose = I can add up the earlier amendments and compare them with the cap, drafting nothing.
headroom = Contract { $contract }: amended by { $amended } on { $contracted }, at base prices. Up to the cap of { $cap } % there is { $left } left.
fits = Another { $percent } % is { $asked }: it fits.
goes-over = Another { $percent } % is { $asked }: it goes over by { $over }.
no-cap = I cannot tell: the rules set no cap on amendments.
no-open-contracts = The project has no contract running.
awaiting = waiting for { $signers } to sign.
being-entered = signed, and on its way to the public ledger.
queue-behind = Requests waiting behind it: { $count }.
stage = Stage
status-active = active
status-suspended = suspended
status-closed = closed
status-annulled = annulled
continued-by = It continues as { $successor }.
as-of = As of { $date }, by the date of each act.
no-contracts = No contract is recorded.
contract-heading = Contract { $contract }: { $state }
started-on = started on { $date }
stopped-since = stopped since { $date }, with its clock halted
term-running = within its term, which ends on { $due }
term-passed =
    { $days ->
        [one] a day late: its term ended on { $due }
       *[other] { $days } days late: its term ended on { $due }
    }
term-kept = ended within its term, which ran to { $due }
term-missed =
    { $days ->
        [one] ended a day after its term, which ran to { $due }
       *[other] ended { $days } days after its term, which ran to { $due }
    }
term-not-recorded = no term is recorded, so I cannot tell whether it is late
start-not-recorded = no start is recorded, so I cannot tell whether it is late
progress = { $done }% done on { $date }
progress-behind = { $done }% done on { $date }, behind the plan's { $planned }%
progress-on-plan = { $done }% done on { $date }, against the plan's { $planned }%
policy = Policy { $policy }
policy-covers = guarantees: { $balance }
policy-until = until { $date }
policy-lapsed = lapsed on { $date }
assigned = Certificate { $number } is assigned to
interest-on = Late interest on certificate { $number }
interest-note = worked out to { $date }; { $paid } has been paid
interest-no-rate = unknown, since the table has no rate for some of its days
fiscal-year = Fiscal year { $year }
opening-unknown = What is unknown was not known when the work was imported, and these figures leave it out. A correction of that step can state it.
all-contracts = All contracts in { $currency }
running = running
terminated-on = terminated on { $date }
provisionally-received-on = provisionally received on { $date }
finally-received-on = finally received on { $date }
extended-by =
    { $days ->
        [one] extended by one day
       *[other] extended by { $days } days
    }
earlier-steps = Earlier steps, which "govexe verify" lists in full: { $count }.
act-of = act of { $date }
unattested = signed outside this system
step-note = { $act }; entered on { $anchored }; signed by { $signers }; entry { $tx }
despite-warning = despite a warning, because { $reason }

## Reminders

reminder = Reminder: { $project } · { $title }
remind-certificate = Certificate { $number } of contract { $contract } fell due on { $due }, and { $owed } is owed.
remind-warranty = The warranty of contract { $contract } ends on { $ends }. The final reception is due.
remind-surety = Policy { $policy } of contract { $contract }, for { $amount }, runs only until { $expires }. Record its renewal or its return.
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
seen-r003 =
    { $days ->
        [one] Tender { $tender } gave at most one day to bid, and the least is { $least }.
       *[other] Tender { $tender } gave at most { $days } days to bid, and the least is { $least }.
    }
seen-r018 = Tender { $tender } drew one bid.
seen-r024 = In tender { $tender } the second bid is only { $score } above the winner's.
seen-r025 = Tenderer { $who }, who bid in { $tender }, bids often and wins { $score } of the time.
seen-r028 = In tender { $tender } different tenderers asked the same price.
seen-r030 = In tender { $tender } the winner's bid arrived after the deadline of { $deadline }.
seen-r035 = In tender { $tender } every tenderer but the winner was disqualified.
seen-r036 = In tender { $tender } the lowest bid was disqualified.
seen-r038 = Tenderer { $who }, who bid in { $tender }, has had { $score } of its bids disqualified.
seen-r038-buyer = { $who }, the buyer in { $tender }, has disqualified { $score } of the bids that it received.
seen-r048 = Supplier { $who }, who took part in { $tender }, has won in { $score } lines of business.
seen-r058 = In tender { $tender } the second bid is { $score } above the winner's.
seen-norm = Among the { $count } cases that the system publishes, the median is { $usual } and the unusual begins at { $fence }.
seen-bids = Bids ({ $count }): { $each }.
bid = { $who }, { $price }
bid-disqualified = { $who }, { $price }, disqualified
no-price = no price published

## Auditors' questions

help-audit = Audit: "who signed certificate 7?", "how much is owed?", "what was signed despite a warning?", "which tenders had one bidder?", "was this file evidence?".
unclear-question = I did not understand the question, or have no query that answers it, and did nothing. "govexe export" gives all the data.
how-to-verify = So as not to take my word: "govexe verify { $id }" checks each signature and step against the public ledger, and "govexe replay { $id }" runs again what I did.
how-to-export = To take the data away: "govexe export xlsx" gives a spreadsheet, and "govexe export pack { $id }" the whole file, which is verified offline.
all-projects = All projects
which-certificate = Steps that enter a certificate { $number }: { $count }. Ask again with the project's id and the step's number; "history" gives it.
unread-words = I took no account of "{ $words }", which names no project.
unread-figure = I cannot tell what "{ $words }" stands for, and will not answer without it. Name a project by its id, and a date as in "as of 2026-12-31".
projects-with = Projects in which { $number } appears:
which-file = I cannot tell without the file. Ask again with it attached, or with its SHA-256.
cite = step { $step }, { $kind }, entered on { $anchored }, entry { $tx }
entry = entry { $tx }
through-entry = from the records up to entry { $tx }
more-rows = And { $count } more. Name a project, or use "govexe export".
found-flags = Flags raised on this project: { $count }.
raised-on = Raised on
flag-withheld = The detail is withheld from your role.
earlier-flags =
    { $count ->
        [one] And one earlier flag.
       *[other] And { $count } earlier ones.
    }
query-status = a project's status
query-history = a project's history
query-pending = what waits for your signature
query-flags = a project's flags
query-splits = possible split purchases
query-single_bids = tenders with one bidder
query-overrides = what was signed despite a warning
query-readings = where each fact came from
query-evidence = whether a file was evidence
query-signatures = whether a digital signature was valid
unknown-steps = Steps signed outside this system: { $count }. I do not know what they say, so this answer may be incomplete.
withheld = withheld from your role
reason-withheld = The reason is withheld from your role, or is no longer kept.
despite-withheld = despite a warning; the reason is withheld from your role
found-contracts = Contracts: { $count }.
balance = contract { $contract }: certified { $certified }, paid { $paid }, owed { $owed }
totals-leave-out =
    { $count ->
        [one] These totals leave out opening balances that nobody knows, of at least one contract.
       *[other] These totals leave out opening balances that nobody knows, of at least { $count } contracts.
    }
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

## Questions in the official's own words

question-taken = I took it as: { $query }.
question-found = { $subject } found: { $count }.
question-found-in = { $subject } found: { $count }. Works: { $works }.
question-groups = Groups by { $column }: { $count }.
question-total = { $column }, in all
question-mean = { $column }, on average
question-cell = { $column }: { $value }
question-unrecorded = (not recorded)
question-more = And { $count } more, which the totals include. Say "in Excel" for the whole list.
question-aside = I took no account of "{ $words }".
question-unknown = I cannot tell what "{ $words }" stands for: it is no work, place, agency, contractor or fact that I know. It may change the answer, so I will not answer without it. What do you mean by it?
question-so-far = I took the rest as: { $query }. If that will do, say "details".
question-what-i-know = I can list and sum works, contracts, certificates, payments and guarantees, by period, contractor, agency, place or state.
question-period-of-what = What do you want to know of that period: what was awarded, certified or paid, or which works start or fall due?
question-how-much-of-what = How much of what: contracted, certified, paid or owed?
question-too-many = That is too many questions in one. Will you ask them apart, or "by month"?
question-workbook = The workbook
question-which-document = Which step's document do you want? Name the work and the step, as in "the PDF of certificate 3".
question-documents = Documents of step { $step }: { $count }.
question-documents-withheld = The documents of step { $step } are only for its signers and for overseers.
reminded-by = { $name } reminds you that this waits for your signature:
reminded = I reminded { $role }. Drafts that wait for them: { $count }.
reminded-nobody = I reminded nobody, since I find no draft that waits for that signature.
question-drafts-limits = I cannot pick drafts by date or amount, and look only at the first { $most }.
no-such-drafts = No such draft is waiting for signatures.
question-unknown-of-drafts = I cannot tell what "{ $words }" stands for: I know only which drafts wait for signatures, and whose. Will that do?
question-which-ones = Which do you mean? I have no earlier question in this thread.
question-why = I know only the reason that was recorded with a step, such as a suspension or an extension. Of which step do you want it?
no-step-covers = No step covers that, so I recorded nothing, and nothing stops any payment yet.
why-red = Each line says what the check requires and what it found. No reason overrides a red check: put the fact or the document right, and ask for the step again.
why-yellow = Each line says what the check requires and what it found. You can put the fact right, or go ahead with a reason, which signers and auditors will see.
no-failed-check = No check of that failed in this thread in the last hour. These are the steps that went ahead despite one.
model-says = In an AI model's words: { $words }
model-declined = An AI model found no way to answer that from the records. I did nothing.
query-person = something that a person should see
query-drafts = the drafts that wait for signatures
query-briefing = what needs attention
query-failed_checks = why a check failed
query-how = how a step is asked for
briefing = What needs attention · { $date }
briefing-empty = Nothing needs attention: there are no debts, late works, lapsing guarantees or drafts.
briefing-payable = Certificates to pay: { $count }.
briefing-overdue = Overdue certificates: { $count }.
briefing-uncertified = Running contracts with no certificate since last month began: { $count }.
briefing-late = Late works: { $count }.
briefing-lapsing = Guarantees that have lapsed or soon will: { $count }.
briefing-drafts = Drafts waiting for signatures: { $count }.
briefing-many-drafts = Many drafts wait for signatures. The first { $count } wait for:
question-which-work = I can answer that for one work or for all. Which work, and which step?
