//// Guards a project's token, from the blank to the last datum.

use govexe/action/advance
use govexe/action/annul
use govexe/action/close
use govexe/action/create
use govexe/action/resume
use govexe/action/suspend
use govexe/ledger.{Context, ScriptHash, Spending}
use govexe/transition.{Step}
use govexe/types.{Advance, Annul, Close, Create, Resume, Suspend}

validator project(policy: ScriptHash) {
  else(context: Context<Step>) {
    expect Context { tx, redeemer: step, purpose: Spending { own, .. } } = context
    let before <- transition.check(tx, own, step, policy)
    when step.action is {
      Advance -> advance.outcome(before)
      Create -> create.outcome(before)
      Close -> close.outcome(before)
      Annul -> annul.outcome(before)
      Suspend -> suspend.outcome(before)
      Resume -> resume.outcome(before)
    }
  }
}
