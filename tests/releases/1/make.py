#!/usr/bin/env python3
"""Drives release 1 as an office would, and stores what it wrote: make.py BINARY OUT"""

import base64
import csv
import datetime
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIGNERS = {
    "create": ["executive"],
    "import": ["comptroller", "executive", "works", "procurement"],
    "award": ["procurement", "executive"],
    "certificate": ["works"],
    "payment": ["finance", "comptroller"],
    "amendment": ["works", "executive"],
    "redetermination": ["works", "comptroller"],
    "correction": ["works", "comptroller"],
    "handover": ["executive", "comptroller"],
    "continue": ["executive", "comptroller", "works", "procurement"],
    "annulment": ["executive", "comptroller"],
}
COMPANY = ("Constructora Ficticia S.A.", "30-99999901-4")
PERSON = ("Anacleto Ficticio Pérez", "20-99999901-9")
ERASED_NAME = "Zenobia Quiróz Ficticia"
BALANCES = ["Contracted", "Amended", "Redetermined", "Certified", "Paid", "Owed", "Retained",
            "Advance outstanding", "Fines and deductions"]
serial = itertools.count(101)


def act(article="Apruébase lo actuado.", date="05/03/2026"):
    return (f"DOCUMENTO FICTICIO\nRESOLUCIÓN\nNúmero: RESOL-2026-{next(serial)}-E-GER-FICT\n"
            f"Paraná, {date}\nLA MINISTRA RESUELVE:\nARTÍCULO 1°.- {article}\n"
            "ARTÍCULO 2°.- Comuníquese.\n")


def approval(what, amount):
    return act(f"Apruébase {what} por la suma de $ {amount}.", "20/04/2026")


def contract(number, amount="100.000.000,00", party=COMPANY):
    return (f"DOCUMENTO FICTICIO\nCONTRATO DE OBRA\nContrato N°: {number}\nFecha: 02/03/2026\n"
            f"Contratista: {party[0]}\nCUIT del contratista: {party[1]}\n"
            f"Monto total: $ {amount}\n")


def certificate(number, gross, retention):
    return ("DOCUMENTO FICTICIO\nCERTIFICADO DE OBRA N° 2\n"
            f"Contrato N°: {number}\nFecha: 30/04/2026\nMonto bruto: $ {gross}\n"
            f"Fondo de reparo (5%): $ {retention}\nDescuento de anticipo: $ 0,00\n")


def until(what, attempt):
    deadline = time.monotonic() + 60
    while not attempt():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.2)


class Office:
    """A demo in FOLDER/data, and what has been done in it."""

    def __init__(self, binary, folder):
        self.binary, self.folder = binary, folder
        self.papers = folder / "papers"
        self.papers.mkdir(parents=True)
        self.projects, self.threads, self.notes = {}, {}, {}

    def __enter__(self):
        with open(self.folder / "log", "w") as log:
            self.daemon = subprocess.Popen(
                [self.binary, "demo", "--keep", "--json", "--data", "data"], cwd=self.folder,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log)
        played = json.loads(self.daemon.stdout.readline())["projects"]
        self.projects.update(closed=played[0]["id"], open=played[1]["id"])
        until("the daemon", (self.folder / "data/daemon.json").exists)
        return self

    def __exit__(self, *_):
        self.daemon.terminate()
        self.daemon.wait()

    def attempt(self, *arguments):
        return subprocess.run([self.binary, *arguments, "--data", "data"], cwd=self.folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              timeout=300)

    def run(self, *arguments):
        done = self.attempt(*arguments, "--json")
        if done.returncode:
            sys.exit(f"{arguments}: {done.stdout}{done.stderr}")
        return json.loads(done.stdout)

    def say(self, role, text, *documents, thread=None):
        """Gives the replies and the draft, if one was made."""
        arguments = ["chat", "--as", role, "--lang", "en", "--say", text,
                     "--thread", thread or f"thread-{next(serial)}"]
        for document in documents:
            name = f"papers/document-{next(serial)}.txt"
            (self.folder / name).write_text(document)
            arguments += ["--attach", name]
        answer = self.run(*arguments)
        return "\n".join(answer["replies"]), answer["draft"]

    def draft(self, role, text, *documents, thread=None, because=None):
        thread = thread or f"thread-{next(serial)}"
        replies, draft = self.say(role, text, *documents, thread=thread)
        if because:
            assert not draft, f"no reason was asked for:\n{replies}"
            replies, draft = self.say(role, f"because {because}", thread=thread)
        assert draft, f"{text[:80]}:\n{replies}"
        return draft["project"]

    def sign(self, project, role):
        return self.run("sign", project, "--as", role, "--yes")["tx"]

    def step(self, kind, text, *documents, because=None):
        signers = SIGNERS[kind]
        project = self.draft(signers[0], text, *documents, because=because)
        tx = [self.sign(project, role) for role in signers][-1]
        until(f"step {tx}", lambda: tx in self.attempt("verify", project, "--json").stdout)
        time.sleep(1)
        print(project, kind, flush=True)
        return project

    def work(self, role, title, number, paid=0, party=COMPANY):
        """Imports a contract of 100 million, of which 10 million are certified."""
        self.projects[role] = self.step(
            "import", f'import "{title}" to payment, certificate 1, certified 10000000, '
            f"paid {paid}, retained 0, advance outstanding 0", act(), contract(number, party=party))
        return self.projects[role]

    def bill(self, number, order, amount, party=COMPANY, is_booked=True):
        """An invoice for certificate 1 and its payment order."""
        invoice, order = f"00002-{order:08}", f"2026-{order:06}"
        if is_booked:
            plain = amount.replace(".", "").replace(",", ".")
            with open(self.folder / "data/sources/simulated-payments.csv", "a") as payments:
                payments.write(f"{number},{order},2026-04-10,{plain},ARS\n")
        cites = f"Contrato N°: {number}\nCertificado N° 1\n"
        return (f"DOCUMENTO FICTICIO\nFACTURA B N° {invoice}\nFecha de emisión: 01/04/2026\n"
                f"CUIT del proveedor: {party[1]}\n{cites}Importe total: $ {amount}\n",
                f"DOCUMENTO FICTICIO\nORDEN DE PAGO N° {order}\nFecha: 10/04/2026\n{cites}"
                f"Factura N° {invoice}\nImporte a pagar: $ {amount}\n")

    def note_thread(self, thread, official, project, replies=None):
        self.threads[thread] = {"official": official, "project": project, "told": replies}

    def erase(self, document):
        (self.papers / "erased.txt").write_text(document)
        order = ["erase", "--document", "papers/erased.txt", "--mentioning", ERASED_NAME, "--out",
                 "papers/order.json", "--ground", "Ley 25.326, art. 16; expediente ficticio 12/27"]
        until("the conversation to end", lambda: self.attempt(*order).returncode == 0)
        members = ["committee1", "committee3"]
        for member in members:
            self.run("sign", "papers/order.json", "--as", member, "--yes", "--out",
                     f"papers/{member}")
        self.run("submit", "papers/order.json", *(f"papers/{it}" for it in members))

    def answer(self, *arguments):
        """What a command gave, whether or not it worked."""
        done = self.attempt(*arguments, "--json")
        return {"exit": done.returncode, "json": json.loads(done.stdout or "null"),
                "error": done.stderr.strip() or None}

    def balances(self, *project):
        """Each contract's row of the export, or else the export's error."""
        out = f"papers/contracts-{next(serial)}.csv"
        done = self.attempt("export", "csv", *project, "--lang", "en", "--out", out)
        if done.returncode:
            return {"error": done.stderr.strip()}
        with open(self.folder / out, encoding="utf-8-sig") as table:
            columns = ["Project id", "Contract", "Currency", *BALANCES]
            return [{name: row[name] for name in columns} for row in csv.DictReader(table)]


def office(it):
    paid = it.work("paid", "Hospital ficticio", "H-1")
    it.step("payment", f"pay {paid}", *it.bill("H-1", 11, "4.000.000,37"))
    it.step("amendment", f"record the amendment of {paid}",
            approval("la modificación de obra", "5.000.000,11"))
    it.step("redetermination", f"record the redetermination of {paid}",
            approval("la redeterminación de precios", "7.000.000,23"))
    it.step("certificate", f"certify {paid}", certificate("H-1", "20.000.000,00", "1.000.000,00"))
    it.step("correction", f"correct {paid} step 5 amount 2000000, retention 100000 "
            "because a zero was added")

    person = it.work("person", "Vereda ficticia", "V-1", party=PERSON)
    it.step("payment", f"pay {person}", *it.bill("V-1", 21, "1.500.000,50", PERSON))

    warned = it.work("warned", "Plaza ficticia", "P-1")
    it.step("payment", f"pay {warned}", *it.bill("P-1", 31, "2.000.000,00", is_booked=False),
            because="the treasury books it tomorrow")

    old = it.work("handed_over", "Puente ficticio", "T-1", paid=3000000)
    it.step("handover", f"hand over {old}", act("Dispónese el traspaso.", "06/03/2026"))
    new = it.step("continue", f"continue {old}", act("Dispónese la continuación.", "07/03/2026"))
    it.step("certificate", f"certify {new}", certificate("T-1", "8.000.000,20", "400.000,01"))
    it.projects["continuation"] = new

    annulled = it.work("annulled", "Ruta ficticia cargada por error", "N-1", paid=2000000)
    it.step("payment", f"pay {annulled}", *it.bill("N-1", 41, "1.000.000,00"))
    it.step("annulment", f"annul {annulled}", act("Anúlase lo actuado.", "21/04/2026"),
            because="it was entered by mistake")

    private = act(f"Apruébase lo pedido por {ERASED_NAME}.")
    it.projects["erased"] = it.step("create", 'create "Escuela ficticia"', private)
    it.erase(private)

    half = it.work("half_signed", "Acueducto ficticio", "A-1")
    repeated = it.work("repeated_act", "Comisaría ficticia", "R-1")
    twice = approval("la redeterminación de precios", "30.000.000,00")
    it.step("redetermination", f"record the redetermination of {repeated}", twice)
    it.notes["accounts"] = {project: it.say("auditor", f"accounts {project}")[0]
                            for project in it.projects.values()}
    it.notes["owed"] = it.say("auditor", "how much is owed?")[0]

    it.draft("finance", f"pay {half}", *it.bill("A-1", 51, "6.000.000,45"), thread="half-signed")
    it.sign(half, "finance")
    it.note_thread("half-signed", "finance", half)

    it.draft("comptroller", f"record the redetermination of {repeated}", twice,
             thread="repeated-act")
    it.sign(repeated, "comptroller")
    it.note_thread("repeated-act", "comptroller", repeated)

    unsigned = it.draft("executive", 'create "Biblioteca ficticia"', act(), thread="unsigned")
    it.projects["unsigned"] = unsigned
    it.note_thread("unsigned", "executive", unsigned)

    told, _ = it.say("works", f"certify {half}", certificate("A-1", "3.000.000,00", "150.000,00"),
                     thread="queued")
    assert "waits its turn" in told, told
    it.note_thread("queued", "works", half, told)

    told, draft = it.say("works", f"record the amendment of {warned}", thread="waiting")
    assert not draft, told
    it.note_thread("waiting", "works", warned, told)


def long_link(it):
    it.work("healthy", "Hospital ficticio", "H-1", paid=4000000)
    noise = base64.urlsafe_b64encode(random.Random(1).randbytes(2400)).decode()
    link = f"https://docs.example.org/ex/2026/{noise}"
    it.projects["broken"] = it.step("create", f'create "Escuela ficticia 12", file {link}', act())
    it.notes["status"] = it.say("auditor", f"status {it.projects['healthy']}")[0]
    assert "Hospital ficticio" not in it.notes["status"], it.notes


def currency(it):
    broken = it.work("broken", "Hospital ficticio", "A-1")
    it.step("award", f"award {broken}", contract("K-1", "2.500.000,00"), because="it is so")
    it.step("redetermination", f"record the redetermination of {broken}, contract K-1, amount 500",
            act())
    it.step("correction",
            f"correct {broken} step 3 amount 0 because it belongs to another contract")
    it.step("correction",
            f"correct {broken} step 2 amount USD 2500000 because the contract is in dollars")
    it.notes["accounts"] = {broken: it.say("auditor", f"accounts {broken}")[0]}
    it.notes["owed"] = it.say("auditor", "how much is owed?")[0]
    assert "Contract K-1" not in it.notes["accounts"][broken], it.notes


def gather(it):
    """Takes the backup and the packs of a stopped folder, and gives release 1's answers."""
    answers = {"projects": it.projects, "threads": it.threads, "chat": it.notes,
               "backup": it.answer("backup", "backup"), "verify": it.answer("verify"),
               "replay": it.answer("replay"), "balances": it.balances(),
               "balances_by_project": {}, "packs": {}}
    (it.folder / "packs").mkdir()
    for role, project in it.projects.items():
        if role == "unsigned":
            continue
        answers["balances_by_project"][project] = it.balances(project)
        if role in ("closed", "open") and it.folder.name != "office":
            continue
        for audience, options in ("auditor", []), ("public", ["--public"]):
            pack = f"packs/{role}-{audience}.zip"
            it.run("export", "pack", project, "--out", pack, *options)
            verified = it.answer("verify", "--pack", pack)
            # The folder's own report has the records.
            for step in (step for line in verified["json"]["projects"] for step in line["steps"]):
                step.pop("record", None)
            answers["packs"][pack] = {"verify": verified,
                                      "replay": it.answer("replay", "--pack", pack)}
    return answers


def dump_database(folder):
    """Puts plain SQL in the place of the cluster, whose files suit one version and one user."""
    cluster = folder / "data/postgres/cluster"
    programs = Path("/usr/lib/postgresql", (cluster / "PG_VERSION").read_text().strip(), "bin")
    owner = {"user": cluster.stat().st_uid} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as scratch:
        os.chown(scratch, cluster.stat().st_uid, -1)
        moved = cluster.rename(Path(scratch, "cluster"))

        def control(*arguments):
            subprocess.run([programs / "pg_ctl", "-s", "-D", moved, *arguments], cwd=scratch,
                           check=True, **owner)

        control("-l", "log", "-o", f"-k {scratch} -c listen_addresses=", "start")
        try:
            sql = subprocess.check_output([programs / "pg_dump", "-h", scratch, "-U", "govexe",
                                           "--no-owner", "--no-privileges", "postgres"])
        finally:
            control("stop")
    # An older psql does not know these two commands.
    (folder / "database.sql").write_bytes(re.sub(rb"(?m)^\\(un)?restrict \w+\n", b"", sql))


def store(binary, folder, play, out):
    with Office(binary, folder) as it:
        play(it)
        # The last steps become final, and their conversations end.
        time.sleep(8)
    answers = gather(it)
    dump_database(folder)
    for name in "papers", "data/postgres", "data/cache":
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in "log", "data/daemon.lock", "data/daemon.json":
        (folder / name).unlink(missing_ok=True)
    made = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(seconds=1)
    answers = {"made": made.strftime("%Y-%m-%dT%H:%M:%SZ"), **answers}
    text = json.dumps(answers, ensure_ascii=False, indent=1)
    (out / f"{folder.name}.json").write_text(text + "\n")


def main():
    binary, out = (Path(it).resolve() for it in sys.argv[1:])
    plays = {"office": office, "long-link": long_link, "currency": currency}
    with tempfile.TemporaryDirectory() as scratch:
        for name, play in plays.items():
            store(binary, Path(scratch, name), play, out)
        # The large dictionary lets every copy of the agent share its bytes.
        subprocess.run(["tar", "--create", "--use-compress-program", "xz -9 -T1", "--sort=name",
                        "--owner=0", "--group=0", "--numeric-owner", "--file",
                        out / "stored.tar.xz", "--directory", scratch, *plays], check=True)


if __name__ == "__main__":
    main()
