### French for Larkspur County, which is fictional. A model translated this file, and no person
### has reviewed it. `govexe config messages` prints the English from which to translate.

## How the language names itself, and how it writes figures

language-name = Français
format-decimal-separator = ,
format-group-separator = { "\u00A0" }
format-money = { $amount }{ "\u00A0" }{ $currency }
format-date = { $year }-{ $month }-{ $day }

## Stands for personal data that the reader may not see, or that has been erased

value-withheld = (donnée réservée ou effacée)

## Conversation

help = Je lis les documents, je fais les contrôles et je prépare chaque étape. C'est vous qui signez : je ne le peux pas.
help-propose = Proposer une étape : « proposer soumission → paiement pour le projet { $id } », ou l'un de ces ordres suivi du numéro du projet. Joignez les documents, sinon je les demanderai.
help-create = Commencer un projet, avec son titre entre guillemets : { $steps }.
help-facts = Donner des faits : « contrat A-12, montant 1250000, date 2026-03-05 ». Séparez plusieurs contrats par des points-virgules.
help-ask = Demander : « état », « historique », « comptes » ou « alertes » et un projet ; « chercher … » ; « en attente ».
help-change = Modifier votre brouillon, dans son fil : « changer le montant à 1300000 ». En renvoyer un : « refuser { $id } parce que … ».
help-style = Pour confirmer chaque étape avant que je la prépare : « mode guidé ». Pour joindre quelqu'un : « parler à une personne ».
help-steps = Étapes : { $steps }.
propose-noun = proposer { $noun }
unclear = Je n'ai pas compris, et je n'ai rien fait. Voulez-vous inscrire une étape, ou poser une question ? Dites-moi laquelle, et pour quel projet.
unclear-of = Je ne suis pas sûr de ce qu'il vous faut, et je n'ai rien fait. Voici où en est le projet ; pour inscrire une étape, dites-moi laquelle.
button-help = Voir des exemples
says-help = aide
how-to-ask = Je n'ai rien préparé, car cela ne ressemble pas à une demande. Pour l'étape « { $step } », écrivez « { $command } { $id } ». Ses signataires sont : { $signers }.
how-to-begin = Je n'ai rien préparé, car cela ne ressemble pas à une demande. Pour l'étape « { $step } », écrivez « { $command } » et le titre du projet entre guillemets. Parmi ses signataires : { $signers }.
its-id = NUMÉRO-DU-PROJET
ok-is-not-enough = Un « ok » ne vaut ni réponse ni signature, et je n'ai rien fait.
files-for-what = À quelle étape et à quel projet ces fichiers sont-ils destinés ? Renvoyez-les avec la demande. Pour les ajouter à votre brouillon, envoyez-les dans son fil avec « ajouter ceci ».
negated = Compris : je ne prépare rien.
acknowledged = C'est noté. Un message ne vaut jamais signature ; « en attente » montre ce qui attend la vôtre.
cannot-sign = Je ne peux signer pour personne : je ne détiens la clé d'aucun responsable.
person-called = J'ai transmis votre message, avec son contexte, à : { $who }.
the-operator = la personne qui exploite le service
was-being-asked = Je lui demandais ceci :
no-question = Aucune question n'est ouverte, et je n'ai rien fait.
no-administration = Cela ne se fait jamais par messagerie, qui que ce soit qui le demande. Les mandats, les plafonds et les accès sont modifiés par l'exploitant du service ({ $operator }). Les clés de signature et les règles exigent en outre les signatures du comité.
style-direct = Vous êtes en mode direct : je prépare une étape dès que j'ai tout ce qu'il lui faut.
style-guided = Vous êtes en mode guidé : je vous montre chaque étape, et je ne la prépare que lorsque vous dites « préparer ».
understood-by-model = Selon un modèle d'IA, votre message porte sur : { $what }.
step-wanted = Je comprends que vous voulez inscrire cette étape : { $step }.
steps-wanted = Cela fait plusieurs étapes, chacune avec ses documents et ses signatures. D'abord : { $step }. Une fois celle-ci inscrite : { $then }.
move-to = le passage à la phase { $to }
shall-i-draft = Dois-je la préparer ? Répondez « préparer ».
still-to-do = De ce que vous avez demandé pour { $project }, il reste : { $steps }.
button-go = Préparer
says-go = préparer
button-cancel = Annuler
says-cancel = annuler
button-next = Continuer
button-refuse = Renvoyer
says-refuse = refuser { $project }
button-pending = En attente
says-pending = en attente
button-person = Parler à une personne
says-person = parler à une personne
says-guided = mode guidé
says-direct = mode direct
link-project = L'historique du projet
link-session = Ce qu'a fait l'agent
link-pack = Dossier public, que chacun peut vérifier
asks-for-person = { $who } demande à parler à une personne : { $text }
or-cancel = Pour y renoncer, écrivez « annuler ».
cancelled = J'ai abandonné la demande. Rien n'a changé.
unanswered = J'ai abandonné la demande, car ma question est restée sans réponse. Vous pouvez la refaire.
replaced = J'ai abandonné la demande précédente, qui était incomplète.
nothing-changed = Rien n'a été préparé ni modifié.

## Failures

unavailable = Je n'ai pas pu terminer, car un service ne répond pas. Rien n'est perdu : réessayez dans quelques minutes. L'exploitant a été averti.
broken = Je n'ai pas pu terminer, à cause d'une panne du système. L'exploitant a été averti.
denied-no-mandate = Vous n'avez aucun mandat en vigueur. Demandez à l'exploitant de le vérifier.
denied-observer = Votre rôle permet de poser des questions, mais pas de proposer ni de retirer des étapes.
denied-index-behind = Ma copie du registre public est en retard, et je ne travaille pas sur des données périmées. Réessayez dans quelques minutes.
denied-component = Le comité n'a pas approuvé cette version de l'agent : je ne prépare rien d'ici là. Les brouillons en cours gardent leurs signatures. L'exploitant a été averti ; refaites la demande ensuite.
denied-grant-ended = La demande est trop ancienne pour être poursuivie. Refaites-la.
denied-outside-grant = J'ai tenté une action qui ne m'est pas permise pour cette demande, et j'ai été arrêté. Rien n'a été fait, et l'exploitant a été averti.
denied-not-shared = Les règles de partage des données n'autorisent pas cette consultation. L'exploitant a été averti.
request-failed = Une demande de { $who } a échoué : { $detail }
system-down = Je n'ai pas pu consulter { $system } : { $detail }

## Finding the project and the step

name-the-project = Quel projet ? Donnez-moi son numéro, comme { $id }, ou une partie de son nom.
one-of-these = Lequel de ces projets ? Donnez-moi son numéro.
closest-project = J'ai cherché le projet par « { $name } ».
no-projects = Il n'y a pas encore de projet.
no-such-project = Je n'ai trouvé aucun projet pour « { $subject } ».
which-project = Il y a plusieurs projets. Refaites la demande avec le numéro de l'un d'eux :
illegal-create = Un nouveau projet ne peut pas commencer par l'étape « { $step } ».
illegal-active = { $project } est dans la phase { $stage }, où ses règles ne permettent pas cette étape ({ $step }).
already-there = { $project } est déjà dans la phase { $stage }. Nommez l'étape que vous voulez inscrire.
illegal-suspended = { $project } est suspendu dans la phase { $stage } : cette étape ({ $step }) n'est donc pas permise.
stop-instead = Une suspension bloque aussi les paiements. Pour arrêter les travaux tout en payant ce qui est dû, reprenez le projet et inscrivez cette étape : { $step }.
restart-instead = Si les travaux étaient arrêtés, écrivez « { $command } ».
illegal-closed = { $project } a été clos dans la phase { $stage } : ni cette étape ({ $step }) ni aucune autre n'est permise.
illegal-annulled = { $project } a été annulé dans la phase { $stage } : ni cette étape ({ $step }) ni aucune autre n'est permise.
illegal-busy = Une autre étape est à la signature. Une fois qu'elle sera inscrite, celle-ci sera peut-être permise.
possible-steps = Étapes possibles : { $steps }.
which-step = Il peut s'agir de plusieurs étapes. Refaites la demande avec l'une d'elles : { $options }.
edge-option = « { $command } … vers { $to } »
not-handed-over = { $project } n'a pas été transféré : il n'y a rien à poursuivre.
already-continued = { $project } se poursuit déjà sous le numéro { $successor }.

## Evidence

attach = Veuillez joindre : { $documents }.
incomplete = Incomplet
still-owed = Des décomptes d'une valeur de { $owed } sont impayés.
state = Veuillez m'indiquer : { $facts }.
example-code = { $field }, par exemple « { $word } A-12 »
example-text = { $field }, par exemple { $word } "…"
example-number = { $field }, par exemple « { $word } 7 »
example-decimal = { $field }, par exemple « { $word } 45,5 »
may-be-unknown = Si personne ne le sait, écrivez « { $word } inconnu », ou « le reste inconnu ». Une correction pourra l’indiquer plus tard.
may-be-unnumbered = Si le contrat n'a pas de numéro, écrivez « sans numéro ».
term-unit = { $field } : indiquez-le en jours civils ou en mois.
example-date = { $field }, par exemple « { $word } 2026-03-05 »
example-money = { $field }, par exemple « { $word } 1250000 »
stray-figure = Je ne sais pas à quoi correspond « { $figure } », et je n'ai donc retenu aucun fait de ce message. Redonnez-les, chacun après son nom, comme « montant 1000 » ou « date 2026-03-05 », avec les titres entre guillemets. S'il n'en faut aucun, écrivez « continuer ».
stated-twice = Le message donne deux valeurs pour « { $field } ». Redonnez les faits avec une seule, ou séparez les éléments par des points-virgules.
unreadable-file = Je n'ai pas pu lire { $file } : { $cause }
no-document-registry = Je n'ai accès à aucun registre de documents. Joignez { $number }.
no-such-document = Le registre des documents ne contient pas { $number }. Vérifiez le numéro, ou joignez le document.
a-document = document
class-assumed = Je n'ai pas reconnu { $file }, et je l'ai pris pour ce document : { $class }.
too-many-items = Une étape contient au plus { $most } éléments. Divisez-la.

## Checks

blocked = Impossible à préparer
warnings = Avertissements
give-a-reason = Pour continuer quand même, répondez « parce que … » avec votre motif : il est consigné à votre nom, et les signataires le voient. Ou corrigez un fait.
check-unknown = Je n'ai pas pu le contrôler : une valeur manque ou est dans une autre devise, ou un système ne répond pas.
sources-differ = { $field } : j'ai retenu { $chosen }, mais il y a aussi { $other }.
value-doubtful = { $field } : j'ai lu { $value }, mais { $doubt }.
doubt-cited = { $doubt } (p. { $page } : « { $quote } »)
confirm-or-correct = Comparez avec le document, puis répondez « confirmer » ou donnez la bonne valeur. Votre confirmation est consignée à votre nom.
value-confirmed = { $field } : confirmé ({ $by })
amount-not-whole = Je ne suis pas sûr du montant « { $words } », et je n'ai donc retenu aucun fait de ce message. Redonnez-les avec le chiffre entier, comme « montant 1500000 » ou « montant USD 5000 ».
figure-open = { $file } : { $why }. Quel est le bon chiffre ?
figure-choice = { $number }) { $field } : { $value } ({ $grounds })
figure-line = p. { $page } : « { $line } »
figure-by-model = lu par un modèle d'IA, { $grounds }
model-reads-another = un modèle d'IA lit un autre montant
figures-differ = { $field } : les sources diffèrent. Quel est le bon chiffre ?
which-way = Vous parlez d'une réduction, et ce montant augmenterait la valeur du contrat. Quel est le bon chiffre ?
as-a-reduction = en réduction
choose-a-figure = Répondez par son numéro, ou donnez un autre chiffre. Votre réponse est consignée à votre nom.
other-class = J'ai lu { $file } comme un autre type de document : { $class }.
other-contract = { $file } porte sur le contrat { $contract }, qui n'est pas un contrat de cet ouvrage.
other-work = { $file } porte sur « { $work } », inscrit sous le numéro { $project }. Proposez-le là, ou joignez le document de cet ouvrage.
unknown-work = { $file } porte sur « { $work } », qui ne semble pas être cet ouvrage.
other-contractor = { $file } nomme { $party }, qui n'est pas l'entrepreneur de ce contrat.
two-currencies = { $field } : { $other }, alors que le montant est de { $own }. Donnez les deux dans la devise du contrat.
about-another-matter = { $file } porte sur un autre sujet : { $matter } ({ $grounds }).
has-its-own-step = Cela s'inscrit par une autre étape : { $step }.
has-no-step = Les règles de cet ouvrage ne prévoient aucun type d'étape pour cela, et on ne peut pas l'inscrire sous un autre.
advisory-summary = Résumé d'un modèle d'IA, à titre indicatif seulement : { $summary }
about-file = { $file } : { $detail }
pages-unread = Je n'ai pas lu { $count } des pages numérisées de { $file } : il y en a trop.
not-signed = Il n'a pas de signature numérique.
signature-holds = Il est tel qu'il a été signé.
revocation-not-checked = La révocation n'a pas été vérifiée.
time-only-claimed = L'heure de la signature est celle que déclare le signataire.
unattested-steps = Étapes signées hors de ce système, ou dont je ne peux pas lire la fiche : { $count }. J'en ignore les montants : les comptes peuvent être incomplets.
fact-missing = Il manque le fait « { $field } ».
unknown-contract = Le projet n'a pas de contrat { $contract }. Il a : { $known }.
other-currency = Le contrat { $contract } est en { $expected }, et un montant est en { $found }.
how-to-correct = Indiquez l'étape ou le décompte à corriger, et la bonne valeur, comme « décompte 4 montant 12480000 parce que … ». Pour sa date, son contrat ou son numéro de décompte, dites « étape 4 bon contrat A-12 ». Si elle n'a jamais eu lieu, dites « étape 4 jamais eu lieu parce que … ». « historique » numérote les étapes.
nothing-to-correct = Le projet n'a pas une telle étape. « historique » les numérote.
no-such-order = Aucun paiement de ce projet ne relève de l’ordre { $order }.
which-item = { $count } éléments correspondent. Refaites la demande avec le contrat, ou avec l'étape et l'élément.
cannot-correct = L'étape { $step } ({ $kind }) n'a pas de fait « { $field } ».
cannot-cancel = L'étape { $step } ({ $kind }) ne modifie aucun compte : elle ne peut pas être annulée. Ses faits peuvent être corrigés.
already-right = L'étape { $step } ({ $kind }) dit déjà cela : il n'y a rien à corriger.
corrects-step = Elle corrige l'étape { $step } ({ $kind }) :
cancels-step = Elle annule l'étape { $step } ({ $kind }), qui sera réputée n'avoir jamais eu lieu.
was = avant : { $value }
account-after = { $whose }, après cette étape :
holder-contract = Contrat { $contract }
holder-line = Poste budgétaire { $line }
holder-no-line = Sans poste budgétaire
certificate-of = { $contract }, décompte { $number }
below-zero = { $whose } : « { $balance } » serait de { $amount }. Vérifiez le chiffre, ou corrigez d'abord les étapes qui en dépendent.
left-out-unread = L'étape { $step } est exclue des comptes, car je n'en ai aucune fiche lisible.
left-out-unposted = L'élément { $item } de l'étape { $step } est exclu des comptes. { $why }
not-awarded = Le contrat { $contract } n'avait pas été attribué.
rule-unbalanced = Sa règle comptable n'est pas équilibrée.
correct-it-first = Aucune somme ne bouge dans ce projet tant qu'une correction n'y a pas remédié.
would-break = Avec cette correction, une autre étape ne tiendrait plus. Corrigez-la ou annulez-la d'abord.
paper-contract = Contrat { $number }
paper-invoice = Facture { $number }
paper-certificate = Décompte { $number }
paper-order = Bon de paiement { $number }
paper-act = Acte { $number }
payee-stopped = Les paiements à cet entrepreneur sont bloqués : { $places }. Inscrivez d’abord la mainlevée ou, s’il s’agit du dépôt ordonné, indiquez le dossier.
paid-into-case = Les paiements à cet entrepreneur sont bloqués : { $places }. L’argent doit aller au dossier indiqué, et non à lui.
contract-counted = { $what } : appartient déjà à un ouvrage : { $places }. Si celui-ci a été inscrit par erreur, radiez-le d'abord.
invoice-counted = { $what } : figure déjà au registre : { $places }.
certificate-counted = { $what } : figure déjà au registre : { $places }.
order-counted = { $what } : figure déjà au registre : { $places }. Si cette étape est erronée, corrigez-la.
act-counted = { $what } : figure déjà au registre : { $places }. Si cette étape est erronée, corrigez-la.
invoice-overpaid = { $what } : le total est de { $total }, dont { $paid } payés ou à la signature. Il n'y a pas de place pour { $amount } de plus.
may-be-counted = { $what } : figure peut-être déjà au registre : { $places }. Ne continuez que s'il s'agit d'une autre pièce.
in-step = { $project }, étape { $step }
in-draft = un brouillon de { $project }
in-this-step = un autre élément de cette étape
of-contract = contrat { $contract }
numbered = numéro { $number }
too-long = il compte { $found } caractères, et la limite est de { $most }. Donnez seulement le numéro ou le nom.
reason-too-long = Le motif compte { $found } caractères, et la limite est de { $most }. Refaites la demande avec un motif plus court, et joignez le reste.
unprintable = il contient un caractère impossible à afficher. Saisissez-le de nouveau.
out-of-range = il doit être compris entre { $least } et { $most }.
not-a-plan = indiquez le pourcentage cumulé prévu à la fin de chaque mois, jusqu’à 100, par exemple 10/25/60/100.
year-out-of-range = son année doit être comprise entre { $least } et { $most }.
amount-too-large = Un montant doit avoir au plus 15 chiffres avant les cents.
title-names-a-person = Un titre est public pour toujours, et celui-ci semble contenir des renseignements personnels : { $words }. Refaites la demande avec un titre qui s'en passe.
how-to-void = Nommez l'ouvrage inscrit par erreur. S'il est terminé, je demanderai quel autre ouvrage doit le consigner.
void-elsewhere = { $project } est terminé et n'accepte plus d'étape : un ouvrage encore en cours doit donc consigner sa radiation. C'est d'ordinaire celui dont il est le doublon.
voided-by = { $project } a été inscrit par erreur. Une étape de { $by } l'a retiré de tous les totaux.
leaves-totals = Cet ouvrage sortira de tous les totaux, pour toujours. Son historique demeure.
offer-handover = { $project } garde la version { $version } des règles, qui ne prévoit pas l'étape « { $step } ». Les règles en vigueur la prévoient. Un transfert y fait passer l'ouvrage avec ses comptes et son historique ; vous pourrez alors refaire la demande.
adopted-agrees = Le service a été mis à jour. J'ai repris ce brouillon avec ses signatures, je l'ai contrôlé de nouveau et je n'ai rien trouvé de neuf.
adopted-warns = Le service a été mis à jour. J'ai repris ce brouillon avec ses signatures et je l'ai contrôlé de nouveau. Avant de signer, lisez ce que je trouve maintenant. S'il est erroné, renvoyez-le.
adopted-not-sent = Il avait toutes ses signatures : il ne restait personne pour en juger. Je l'ai retiré sans l'envoyer.
now-reads = Le brouillon n'a pas de fait « { $field } », et je lis maintenant { $value }.
propose-it-again = Ce brouillon date d'avant la mise à jour : je ne peux pas le refaire de moi-même. S'il est toujours voulu, proposez-le de nouveau.

## Drafts

draft = Brouillon
preview = Avant que je le prépare
begins-in = Le projet commence dans la phase { $to }.
stays-in = Phase : { $to }.
moves = Le projet passe de la phase { $from } à la phase { $to }.
item-of = Élément { $number } sur { $count }
with-note = { $text } ({ $note })
key = clé { $key }
from-system = d'après { $system }
from-document = { $class }, p. { $page }
from-model = lu par un modèle d'IA : { $class }, p. { $page }
from-person = déclaré par : { $role }
from-history = d'une étape antérieure
from-today = aujourd'hui
justification = Motif donné par { $who } pour continuer : { $reason }
to-be-signed-by = À signer par :
signers = Signataires :
has-signed = a signé
yet-to-sign = doit encore signer
did-not-sign = n'a pas signé
latest-news = Dernière nouvelle : { $news }
on-chain = elle figure dans l'inscription { $tx }, qui n'est pas encore définitive.
queued = { $project } a une autre étape à la signature. La vôtre ({ $step }) attend son tour ({ $ahead } avant elle), et je la contrôlerai alors.
left-the-queue = Votre étape « { $step } » pour { $project } a quitté la file sans être préparée.
news = { $project }, { $step } : { $news }
partly-signed = signé par { $signed }. En attente de : { $missing }.
substituted = un signataire a changé. Doivent maintenant signer : { $missing }.
receipt = Inscrit : { $step } · { $project } · { $title }
signed-by = Signé par
public-entry = Inscription publique
final = l'inscription est maintenant définitive.
rolled-back = le réseau a écarté l'inscription avant qu'elle soit définitive, et je l'ai renvoyée. Personne n'a à signer de nouveau.
stuck = l'inscription est retardée. Je continue d'essayer, et l'exploitant a été averti.
stuck-alert = La transaction { $tx } de { $project } n'entre pas dans la chaîne : { $detail }
submission-delayed = toutes les signatures y sont, mais je n'ai pas encore pu l'envoyer. Je continue d'essayer ; les signatures sont conservées.
changed = son auteur a demandé une modification. J'ai retiré ce brouillon, et les signatures données ne comptent plus.
how-to-change = Le brouillon est maintenu, car je n'ai pas compris la modification. Nommez le fait et une valeur, comme « changer le montant à 1300000 », ou écrivez « remplacer » et joignez le nouveau document.
change-needs-document = Le brouillon est maintenu : ce fait désigne un autre élément. Écrivez « remplacer » ou « ajouter » et joignez son document, ou renvoyez le brouillon et proposez-le de nouveau.
change-again = Avec cette modification, je ne peux pas le préparer. Corrigez le fait, ou joignez un autre document.
no-draft-to-change = Je n'ai rien modifié. Un brouillon se modifie par son auteur, dans le fil où il l'a demandé, et seulement si c'est son dernier dans ce fil.
refused = { $who } a renvoyé le brouillon : { $reason }
expired = le brouillon a expiré sans toutes ses signatures. Il peut être proposé de nouveau.
overtaken = une suspension ou une annulation passe en premier. J'ai retiré le brouillon, et je le contrôlerai de nouveau à son tour.
not-sent = il n'a pas été envoyé. { $why } Les signatures données ne comptent plus. Je le contrôle de nouveau selon les règles en vigueur.
signer-barred = une signature n'a pas été acceptée. { $why } Le brouillon reste à la signature : un autre titulaire peut prendre la place tant que personne n'a signé, ou il peut être renvoyé.
stale-registry = la liste des signataires a changé : les signatures données ne comptent plus. Je prépare un nouveau brouillon.
stale-network = une condition technique du réseau a changé : les signatures données ne comptent plus. Je prépare un nouveau brouillon de la même étape.
stale-project = le projet a changé entre-temps. Je contrôle l'étape de nouveau.
how-to-refuse = Pour renvoyer un brouillon : « refuser { $id } parce que … ».
why-refuse = Pourquoi renvoyez-vous le brouillon de { $project } ({ $step }) ? Votre motif est consigné, et son auteur et ses signataires le voient.
which-draft = Je n'ai rien renvoyé. Lequel de ces brouillons ?
nothing-to-refuse = Je n'ai rien renvoyé : aucun brouillon n'attend votre signature, et aucun des vôtres n'est en cours.
no-draft = { $project } n'a aucun brouillon à la signature.
refusal-recorded = Le brouillon de { $project } est retiré. Votre motif est consigné.
refusal-not-yours = Seul son auteur, ou le titulaire d'un rôle qui le signe, peut le renvoyer.
refusal-too-late = Il a toutes ses signatures et a été envoyé. S'il est erroné, proposez une correction.

## Answers

latest-projects = Derniers projets :
projects-found = Projets :
how-to-search = Dites quoi chercher : le numéro d'un projet, une partie de son nom, un dossier, un contrat ou un numéro fiscal.
found-in-system = Dans { $system } :
contract-number = contrat { $contract }
not-published = montant non publié
and-more =
    { $count ->
        [one] Et { $count } autre. Ajoutez des mots pour préciser.
       *[other] Et { $count } autres. Ajoutez des mots pour préciser.
    }
pending = En attente de votre signature :
nothing-pending = Rien n'attend votre signature.
proposed-by-you = Ce que vous avez proposé, et qui attend d'autres personnes :
lapsed = Plus en fonction : { $who }. Ce brouillon ne peut pas être envoyé avec cette signature.
succession-entered = Ce qui a été inscrit reste valide : ce qui compte, c'est qui était en fonction ce jour-là.
succession-drafts = Un brouillon à demi signé n'est pas envoyé avec la signature de quelqu'un qui a quitté ses fonctions : je le prépare de nouveau, et il est signé de nouveau. Tant que personne n'a signé, un autre titulaire du rôle peut prendre la place.
succession-how = L'exploitant du service ({ $operator }) inscrit le nouveau mandat, ou le suppléant ; le comité approuve la nouvelle clé.
open-drafts = Brouillons à la signature :
no-open-drafts = Aucun brouillon n'est à la signature aujourd'hui.
steps-of-which = Je peux montrer les étapes de ce type ({ $step }) qu'a connues un projet : refaites la demande avec son numéro. Je n'ai rien préparé.
steps-of-kind = Étapes de ce type ({ $step }) inscrites pour { $project } : { $count }.
headroom-purpose = Je peux additionner les avenants antérieurs et les comparer au plafond, sans rien préparer.
headroom = Contrat { $contract } : modifié de { $amended } sur { $contracted }, aux prix de base. Jusqu'au plafond de { $cap } %, il reste { $left }.
fits = { $percent } % de plus font { $asked } : cela tient.
goes-over = { $percent } % de plus font { $asked } : cela dépasse de { $over }.
no-cap = Je ne peux pas le dire : les règles ne fixent aucun plafond aux avenants.
no-open-contracts = Le projet n'a aucun contrat en cours.
awaiting = en attente de la signature de : { $signers }.
being-entered = signé, et en route vers le registre public.
queue-behind = Demandes en attente derrière elle : { $count }.
stage = Phase
status-active = actif
status-suspended = suspendu
status-closed = clos
status-annulled = annulé
continued-by = Il se poursuit sous le numéro { $successor }.
as-of = Au { $date }, selon la date de chaque acte.
no-contracts = Aucun contrat n'est inscrit.
contract-heading = Contrat { $contract } : { $state }
started-on = commencé le { $date }
stopped-since = arrêté depuis le { $date }, délai suspendu
term-running = dans son délai, qui prend fin le { $due }
term-passed =
    { $days ->
        [one] { $days } jour de retard : son délai a pris fin le { $due }
       *[other] { $days } jours de retard : son délai a pris fin le { $due }
    }
term-kept = terminé dans son délai, qui courait jusqu’au { $due }
term-missed =
    { $days ->
        [one] terminé { $days } jour après son délai du { $due }
       *[other] terminé { $days } jours après son délai du { $due }
    }
term-not-recorded = aucun délai n’est inscrit, donc un retard ne peut être établi
start-not-recorded = aucun début n’est inscrit, donc un retard ne peut être établi
progress = avancement de { $done } % au { $date }
progress-behind = avancement de { $done } % au { $date }, en deçà des { $planned } % prévus
progress-on-plan = avancement de { $done } % au { $date }, pour { $planned } % prévus
policy = Police { $policy }
policy-covers = garantit : { $balance }
policy-until = jusqu’au { $date }
policy-lapsed = échue le { $date }
assigned = Certificat { $number } cédé à
interest-on = Intérêts de retard du certificat { $number }
interest-note = calculés au { $date } ; { $paid } payés
interest-no-rate = inconnus, car la table n’a pas de taux pour certains jours
fiscal-year = Exercice { $year }
opening-unknown = Ce qui est inconnu l’était à l’importation du projet, et ces chiffres l’omettent. Une correction de cette étape peut l’indiquer.
all-contracts = Tous les contrats en { $currency }
running = en cours
terminated-on = résilié le { $date }
provisionally-received-on = réception provisoire le { $date }
finally-received-on = réception définitive le { $date }
extended-by =
    { $days ->
        [one] prolongé de { $days } jour
       *[other] prolongé de { $days } jours
    }
earlier-steps = Étapes antérieures, que « govexe verify » énumère en entier : { $count }.
act-of = acte du { $date }
unattested = signé hors de ce système
step-note = { $act } ; inscrit le { $anchored } ; signé par { $signers } ; inscription { $tx }
despite-warning = malgré un avertissement, pour ce motif : { $reason }

## Batches

batch-preview = Lot à confirmer : { $step }
batch = { $count ->
    [one] Lot à signer : { $step } · un ouvrage
   *[other] Lot à signer : { $step } · { $count } ouvrages
}
batch-would-enter = { $count ->
    [one] Un ouvrage entrerait.
   *[other] { $count } ouvrages entreraient.
}
batch-with-warnings = { $count ->
    [one] Un ouvrage a des avertissements, et n’entre qu’avec un motif :
   *[other] { $count } ouvrages ont des avertissements, et n’entrent qu’avec un motif :
}
batch-want-a-reason = { $count ->
    [one] Un ouvrage n’a pas été préparé, car ses avertissements demandent un motif :
   *[other] { $count } ouvrages n’ont pas été préparés, car leurs avertissements demandent un motif :
}
batch-failing = { $count ->
    [one] Un ouvrage y échoue. { $examples }
   *[other] { $count } ouvrages y échouent. { $examples }
}
batch-left-out = { $count ->
    [one] 1 reste à l’écart :
   *[other] { $count } restent à l’écart :
}
batch-recorded = { $count ->
    [one] Un ouvrage est déjà enregistré ou à la signature, et n’est pas répété : { $names }.
   *[other] { $count } ouvrages sont déjà enregistrés ou à la signature, et ne sont pas répétés : { $names }.
}
batch-waiting = Ceux-ci attendent leur tour, et rejoindront le lot ensuite : { $names }.
batch-and-more = Et { $count } de plus.
batch-and-others = { $names } et { $count } de plus
batch-fees = Les enregistrer coûte environ { $fees } ada de frais.
batch-fees-and-reserves = Les enregistrer coûte environ { $fees } ada de frais, et { $kept } ada restent dans les ouvrages pour leurs étapes suivantes.
batch-shall-i = { $count ->
    [one] Dois-je préparer celui qui n’a pas d’avertissement ?
   *[other] Dois-je préparer les { $count } qui n’ont pas d’avertissement ?
}
batch-give-a-reason = { $count ->
    [one] Pour préparer aussi celui qui a des avertissements, répondez « parce que … » avec le motif, enregistré à votre nom.
   *[other] Pour préparer aussi les { $count } qui ont des avertissements, répondez « parce que … » avec le motif, enregistré à votre nom.
}
button-go-batch = Préparer le lot
batch-too-large = Un lot admet jusqu’à { $most } ouvrages. Envoyez-les en plusieurs fois.
batch-awaits-operator = Le lot coûte plus que la limite horaire de dépense, et attend donc l’accord de l’opérateur. Je l’ai prévenu, et je continuerai seul.
batch-approval-wanted = { $who } a demandé un lot de { $count } ouvrages qui prend { $ada } ada au portefeuille, plus que la limite horaire. Pour l’approuver : govexe wallet approve { $batch }
batch-awaits-funds = Les fonds ne suffisent pas pour enregistrer le lot. J’ai prévenu l’opérateur, et je réessaie chaque heure.
batch-funds-wanted = Il manque { $ada } ada au portefeuille pour le lot de { $count } ouvrages demandé par { $who }.
batch-not-funded = Le lot a attendu une semaine des fonds ou l’accord de l’opérateur. Renvoyez-le une fois cela réglé.
batch-drafting = Préparation du lot : { $done } sur { $count }.
batch-standing = À la signature : { $open }. En route : { $sent }. Enregistrés : { $landed }.
batch-yet-to-sign = { $count } à signer
batch-entered = { $count ->
    [one] Le lot de { $step } est terminé : une étape est enregistrée.
   *[other] Le lot de { $step } est terminé : { $count } étapes sont enregistrées.
}
batch-dropped = { $count ->
    [one] Un ouvrage a quitté le lot de { $step }, et n’est pas enregistré :
   *[other] { $count } ouvrages ont quitté le lot de { $step }, et ne sont pas enregistrés :
}
batch-changed-meanwhile = Quelque chose a changé pendant l’attente. Renvoyez-le pour voir quoi.
says-refuse-batch = refuser le lot de { $project }
why-refuse-batch = Pourquoi renvoyez-vous le lot ? Son auteur en connaîtra le motif.
batch-refused = { $count ->
    [one] J’ai renvoyé un brouillon du lot.
   *[other] J’ai renvoyé { $count } brouillons du lot.
}
which-batch = Je ne sais pas de quel lot il s’agit. Utilisez le bouton de sa carte, ou nommez un de ses ouvrages.
columns-read-so = Voici comment je lis les colonnes de { $table } :
column = { $letter } « { $heading } »
column-disputed = non utilisée : une autre colonne pourrait aussi être « { $field } »
columns-unused = Non utilisées : { $columns }.
how-to-correct-a-column = Si j’ai mal lu une colonne, dites-le : « la colonne F est payé » ou « ignorer la colonne F ».
list-needs-an-act = J’ai le tableau. Pour en saisir les ouvrages, joignez-en un pour tous : { $documents }.
list-has-nothing-new = Le tableau n’a aucun nouvel ouvrage que je puisse saisir.
list-total-agrees = La somme des contrats égale le total du tableau, { $total }.
list-total-differs = Le dernier total du tableau est { $total }, qui n’est pas la somme des contrats qui entrent.
rows-are-notes = Prises pour des titres ou des notes, et non des ouvrages : { $names }.
balance-enters-unknown = { $count ->
    [one] « { $field } » manque à un ouvrage : il entre comme inconnu, non comme zéro, et pourra être déclaré plus tard.
   *[other] « { $field } » manque à { $count } ouvrages : il entre comme inconnu, non comme zéro, et pourra être déclaré plus tard.
}
cells-unread = { $count ->
    [one] Je n’ai pas pu lire une cellule, et son ouvrage entre sans elle :
   *[other] Je n’ai pas pu lire { $count } cellules, et leurs ouvrages entrent sans elles :
}
same-number-as-row = La { $row } a le même numéro de contrat, avec un autre titulaire.
left-out-come-back = { $count ->
    [one] La ligne écartée revient dans un classeur, avec son motif. Corrigez-la et renvoyez-la : seul le nouveau est ajouté.
   *[other] Les { $count } lignes écartées reviennent dans un classeur, avec leurs motifs. Corrigez-les et renvoyez-les : seul le nouveau est ajouté.
}
link-left-out = Lignes écartées
left-out-file = lignes-ecartees
heading-why-left-out = Motif de l’écart
none-outdated = Il n’y a aucun ouvrage en cours sous d’anciennes règles que je puisse transférer.
handover-then-continuation = Chaque ouvrage se clôt par son transfert et continue, avec ses comptes, sous un nouveau numéro. Il faut deux signatures : les transferts, puis les continuations, que je prépare seul et qui ont leur propre coût.
suspended-stays = Il est suspendu, et ne peut être transféré qu’une fois repris.
pile-too-large = Je peux trier jusqu’à { $most } pièces à la fois. Envoyez-les en plusieurs fois.
pile-left-over = Ce qui n’est pas dans le lot
paper-not-recognised = Je ne reconnais pas ce document.
paper-of-another-step = Il est d’une autre classe ({ $class }), et relève d’une autre étape.
paper-names-no-work = Il ne donne pas son contrat, et ne nomme aucun ouvrage que je puisse identifier.
contract-not-recorded = Aucun ouvrage n’a le contrat { $contract }.
contract-in-several = Le contrat { $contract } pourrait être celui de { $projects }.
pile-give-a-reason = Pour ajouter ceux qui ont des avertissements, répondez « parce que … » avec le motif.
pile-name-the-work = Pour placer une pièce, donnez son ouvrage, une par ligne : « { $file } est de { $id } ».
pile-send-alone = Si un ouvrage demande un chiffre ou une correction, envoyez ses pièces à part en le nommant.
pile-rest-dropped = Je laisse de côté le reste. Le lot demeure tel quel.

## A list of works

column-currency = Devise
column-value = Montant actualisé
row = ligne { $number }
row-of = ligne { $number } de « { $table } »
in-column = Colonne « { $heading } » : { $why }
cell-is-an-error = la cellule contient l’erreur { $text }.
cell-is-no-amount = « { $text } » n’est pas un montant qui se lise d’une seule façon.
cell-is-no-number = « { $text } » n’est pas un nombre qui convienne à cette donnée.
cell-is-no-currency = « { $text } » n’est pas une devise connue.
cell-has-no-unit = ni « { $text } » ni l’en-tête ne donnent l’unité.
cell-out-of-range = { $number } n’est pas entre { $least } et { $most }.
column-of-fractions = Rien ne dépasse 1 dans la colonne « { $heading } », qui est donc lue comme une fraction : 0,45 vaut 45 %.
column-is-guessed = Vérifiez la colonne « { $heading } » : je l'ai prise pour « { $fact } », sans en connaître tous les mots.
title-from-another-column = Là où « { $heading } » est vide, le nom de l'ouvrage vient de « { $other } ».
cell-in-another-currency = « { $text } » n’est pas en { $currency }, comme l’indique le tableau.
cell-spans-rows = le montant est dans une cellule fusionnée avec une autre ligne.
row-hidden = La ligne est masquée ou filtrée.
row-has-no-title = Le nom de l’ouvrage manque.
row-has-no-amount = Le montant du contrat manque.
list-has-no-amounts = Je n’ai pas trouvé la colonne du montant du contrat. Dites-moi laquelle : « la colonne F est le montant ».
row-has-no-contract = Elle a un montant, mais ne dit ni le contrat ni le titulaire.
row-repeats-contract = Le contrat { $contract } figure déjà à la { $row }, et ne compte qu’une fois.
row-repeats-work = Elle répète la { $row }.
value-differs = Le montant actualisé, { $value }, n’est pas celui du contrat plus ses avenants et révisions.
amounts-scaled = Une légende du tableau indique de multiplier les montants par { $scale }, et ils sont lus ainsi.
difference-is-redetermined = L’écart entre le montant actualisé et celui du contrat entre comme révision de prix.
difference-is-amended = Quand la valeur d’un contrat est inférieure à son montant, la différence entre comme une réduction.
value-is-the-amount = Là où le montant initial d'un contrat manque, sa valeur actuelle entre à sa place.
list-is-empty = La liste n'a aucune ligne sous ses en-têtes.

## Reminders

reminder = Rappel : { $project } · { $title }
remind-certificate = Le décompte { $number } du contrat { $contract } est échu depuis le { $due }, et il reste { $owed } à payer.
remind-warranty = La garantie du contrat { $contract } prend fin le { $ends }. La réception définitive est à faire.
remind-surety = La police { $policy } du contrat { $contract }, de { $amount }, ne court que jusqu’au { $expires }. Inscrivez son renouvellement ou sa restitution.
remind-suspension = Le projet est suspendu depuis le { $since }. Il faudrait le reprendre ou l'annuler.

## The Watcher

flag = Alerte : { $name }
flag-about = { $project } · { $title } · { $step }, { $stage }.
flag-of-draft = encore à l'état de brouillon
flag-on-chain = inscription { $tx }
flag-advisory = { $why } C'est une raison d'y regarder. Cela ne prouve rien et n'arrête rien.
flag-split = achat fractionné
why-split = Un achat peut être découpé pour éviter un appel d'offres.
flag-near-cap = avenants juste sous le plafond
seen-near-cap = Les avenants au contrat { $contract } totalisent { $total } sur { $value }, juste sous le plafond de { $cap } %.
why-near-cap = Une modification peut être taillée pour le plafond et non pour le besoin.
flag-paid-early = paiement antérieur au contrat
seen-paid-early = Un paiement de { $amount } est daté du { $paid }, et le contrat { $contract } du { $signed }.
why-paid-early = L'entrepreneur a pu être choisi avant l'attribution.
flag-precedent = attribution très supérieure aux précédents
seen-precedent = L'attribution représente { $share } % du budget officiel. Dans les { $count } dernières attributions, la médiane était de { $usual } %, et plus de { $fence } % est inhabituel.
why-precedent = Le prix peut être gonflé, ou le budget périmé.
flag-off-hours = signé hors des heures de bureau
seen-off-hours = { $who } a signé le { $date } à { $time }, hors de l'horaire de { $opens } à { $closes }.
seen-day-off = { $who } a signé le { $date } à { $time }, qui n'est pas un jour ouvrable.
why-off-hours = Quelqu'un d'autre détient peut-être la clé, ou l'étape a pu échapper à l'examen.
flag-other-supplier = l'entrepreneur diffère d'un document à l'autre
seen-other-supplier = Le contrat { $contract } apparaît avec des numéros fiscaux différents : { $each }.
supplier-per = { $id } ({ $source })
as-awarded = selon l'attribution
why-other-supplier = L'argent pourrait aller à quelqu'un qui n'a pas remporté le contrat.
flag-signature = document sans signature de confiance
why-signature = Le document signé est l'acte juridique, et cette étape reposerait sur un document dont la signature n'est pas établie.
seen-r003 =
    { $days ->
        [one] L'appel d'offres { $tender } a laissé au plus { $days } jour pour soumissionner, et le minimum est de { $least }.
       *[other] L'appel d'offres { $tender } a laissé au plus { $days } jours pour soumissionner, et le minimum est de { $least }.
    }
seen-r018 = L'appel d'offres { $tender } n'a attiré qu'une offre.
seen-r024 = Dans l'appel d'offres { $tender }, la deuxième offre ne dépasse la gagnante que de { $score }.
seen-r025 = Le soumissionnaire { $who }, présent dans { $tender }, soumissionne souvent et gagne dans { $score } des cas.
seen-r028 = Dans l'appel d'offres { $tender }, des soumissionnaires différents ont demandé le même prix.
seen-r030 = Dans l'appel d'offres { $tender }, l'offre gagnante est arrivée après l'échéance du { $deadline }.
seen-r035 = Dans l'appel d'offres { $tender }, tous les soumissionnaires sauf le gagnant ont été écartés.
seen-r036 = Dans l'appel d'offres { $tender }, l'offre la plus basse a été écartée.
seen-r038 = Le soumissionnaire { $who }, présent dans { $tender }, a vu { $score } de ses offres écartées.
seen-r038-buyer = { $who }, l'acheteur dans { $tender }, a écarté { $score } des offres reçues.
seen-r048 = Le fournisseur { $who }, présent dans { $tender }, a gagné dans { $score } secteurs d'activité.
seen-r058 = Dans l'appel d'offres { $tender }, la deuxième offre dépasse la gagnante de { $score }.
seen-norm = Parmi les { $count } cas que publie le système, la médiane est de { $usual } et l'inhabituel commence à { $fence }.
seen-bids = Offres ({ $count }) : { $each }.
bid = { $who }, { $price }
bid-disqualified = { $who }, { $price }, écartée
no-price = prix non publié

## Auditors' questions

help-audit = Audit : « qui a signé le décompte 7 ? », « combien est dû ? », « qu'est-ce qui a été signé malgré un avertissement ? », « quels appels ont eu une seule offre ? », « ce fichier est-il une preuve ? ».
unclear-question = Je n'ai pas compris la question, ou aucune de mes requêtes n'y répond, et je n'ai rien fait. « govexe export » donne toutes les données.
how-to-verify = Pour ne pas me croire sur parole : « govexe verify { $id } » contrôle chaque signature et chaque étape dans le registre public, et « govexe replay { $id } » rejoue ce que j'ai fait.
how-to-export = Pour emporter les données : « govexe export xlsx » donne un classeur, et « govexe export pack { $id } » le dossier entier, qui se vérifie hors ligne.
all-projects = Tous les projets
which-certificate = Étapes qui inscrivent un décompte { $number } : { $count }. Refaites la demande avec le numéro du projet et celui de l'étape ; « historique » le donne.
unread-words = Je n'ai pas tenu compte de « { $words } », qui ne désigne aucun projet.
unread-figure = Je ne sais pas à quoi correspond « { $words } », et je ne répondrai pas sans cela. Désignez un projet par son numéro, et une date comme « en date du 2026-12-31 ».
projects-with = Projets où figure { $number } :
which-file = Je ne peux pas le dire sans le fichier. Refaites la demande en le joignant, ou avec son SHA-256.
cite = étape { $step }, { $kind }, inscrite le { $anchored }, inscription { $tx }
entry = inscription { $tx }
through-entry = d'après les fiches jusqu'à l'inscription { $tx }
more-rows =
    { $count ->
        [one] Et { $count } autre. Nommez un projet, ou utilisez « govexe export ».
       *[other] Et { $count } autres. Nommez un projet, ou utilisez « govexe export ».
    }
found-flags = Alertes levées sur ce projet : { $count }.
raised-on = Levée le
flag-withheld = Le détail n'est pas accessible à votre rôle.
earlier-flags =
    { $count ->
        [one] Et { $count } plus ancienne.
       *[other] Et { $count } plus anciennes.
    }
query-status = l'état d'un projet
query-history = l'historique d'un projet
query-pending = ce qui attend votre signature
query-flags = les alertes d'un projet
query-splits = les achats peut-être fractionnés
query-single_bids = les appels d'offres à soumissionnaire unique
query-overrides = ce qui a été signé malgré un avertissement
query-readings = d'où vient chaque fait
query-evidence = si un fichier a servi de preuve
query-signatures = si une signature numérique était valide
unknown-steps = Étapes signées hors de ce système : { $count }. J'ignore ce qu'elles disent : cette réponse peut être incomplète.
withheld = non accessible à votre rôle
reason-withheld = Le motif n'est pas accessible à votre rôle, ou n'est plus conservé.
despite-withheld = malgré un avertissement ; le motif n'est pas accessible à votre rôle
found-contracts = Contrats : { $count }.
balance = contrat { $contract } : certifié { $certified }, payé { $paid }, dû { $owed }
totals-leave-out =
    { $count ->
        [one] Ces totaux omettent les soldes d’ouverture inconnus d’au moins { $count } contrat.
       *[other] Ces totaux omettent les soldes d’ouverture inconnus d’au moins { $count } contrats.
    }
found-steps = Étapes trouvées : { $count }.
name-unknown = nom inconnu
was-seated = figurait au registre pour ce rôle lors de l'inscription de l'étape
was-not-seated = ne figurait PAS au registre pour ce rôle lors de l'inscription de l'étape
term = mandat du { $from } au { $until } : { $verdict }
term-unknown = je ne connais pas les dates de son mandat
in-office = en fonction le jour de l'acte et celui de l'inscription
in-office-later = en fonction le jour de l'inscription, mais PAS celui de l'acte
out-of-office = PAS en fonction le jour de l'inscription
registry-then = registre de l'inscription { $tx }, qui donne pour les actes de nomination { $hash }
found-amended = Contrats dont l'objet a varié de plus de { $percent } %, à leurs propres prix et sans les révisions de prix : { $count }.
amended-by = contrat { $contract } : { $share }, { $amended } sur { $contracted } ; à part, { $redetermined } de révision de prix
no-threshold = Je ne peux pas le dire : les règles ne donnent aucun seuil d'achat auquel comparer. L'exploitant peut en ajouter un.
found-splits = Attributions qui ressemblent à un achat fractionné, selon le seuil en vigueur à chaque date : { $count }. C'est une piste, qui ne prouve rien.
found-single = Appels d'offres à soumissionnaire unique : { $count }. Avec un autre nombre : { $others }.
bidders-unknown = Appels d'offres dont le nombre de soumissionnaires est inconnu : { $count }.
system-answer = réponse du système { $hash }
found-overrides = Étapes signées malgré un avertissement : { $count }.
found-readings = Faits lus par un modèle d'IA : { $model }. Lus par un motif fixe : { $pattern }. Venus d'un système : { $system }. Déclarés par une personne : { $person }. D'une étape antérieure ou du calendrier : { $other }.
read-by-model = lu par le modèle d'IA { $model } à la p. { $page } du document { $hash }
read-by-pattern = lu par un motif à la p. { $page } du document { $hash }
confirmed-by = confirmé par { $who }
not-confirmed = sans confirmation distincte
item-in = élément { $item } dans { $project }
is-evidence = Oui : ce fichier même, octet pour octet, a servi de preuve pour :
other-evidence = Pas pour l'étape « { $step } ». Ce fichier même a servi de preuve pour :
not-evidence = Non : aucune étape n'a eu ce fichier pour preuve. Une copie numérisée ou réenregistrée est un autre fichier.
cannot-examine = Je ne peux pas le dire : { $why }
valid-when-signed = Oui : il est tel qu'il a été signé, et chaque certificat était valide au moment de la signature, qu'il ait expiré depuis ou non.
signature-invalid = Non : la signature n'est pas valide. { $why }
signature-untrusted = Il est tel qu'il a été signé, mais je ne peux pas répondre de la signature. { $why }

## A card, on any platform

chat-light-green = ✓ vert
chat-light-unknown = ? inconnu
chat-light-yellow = ! jaune
chat-light-red = ✗ rouge
chat-review-and-sign = Examiner et signer
chat-sign-command = Pour signer : { $command }
chat-lines-left-out-of-draft = Lignes qui ne tiennent pas ici : { $count }. Les signataires voient tout.
chat-lines-left-out = Lignes qui ne tiennent pas ici : { $count }. Faites une demande plus précise.
chat-checks-left-out = Autres contrôles qui ne tiennent pas ici : { $count }

## Chat in a terminal

chat-welcome = Vous parlez en tant que { $official }. Écrivez « aide » ; « /attach FICHIER » à la fin d'un message envoie un fichier, et « /quit » met fin à la conversation.
chat-type = écrivez :

## Why a file could not be read

file-empty = Le fichier est vide.
file-unknown-format = Je ne peux pas lire ce format. Envoyez un PDF, une image JPEG, PNG, TIFF ou WebP, un courriel .eml, un .docx, .doc ou .odt, un classeur .xlsx, .xls, .ods ou .csv, ou un texte.
file-damaged = Le fichier est endommagé ou incomplet. Téléchargez-le de nouveau et renvoyez-le.
file-password = Le fichier demande un mot de passe. Envoyez-en une copie sans mot de passe.
file-sealed = Le courriel est chiffré ou incomplet. Envoyez ses pièces jointes à part.
file-too-large = Le fichier dépasse la limite de { $most } Mo. Envoyez-le en plusieurs parties.
file-too-many-pages = Le fichier dépasse la limite de { $most } pages. Envoyez-le en plusieurs parties.
file-too-much-text = Le fichier dépasse la limite de { $most } Mo de texte. Envoyez-le en plusieurs parties.
file-too-many-attachments = Le fichier dépasse la limite de { $most } pièces jointes. Envoyez-le en plusieurs parties.
file-too-many-files = Le zip contient plus de { $most } fichiers. Envoyez-les en plusieurs fois.
file-too-slow = Le fichier dépasse la limite de { $most } secondes de lecture. Envoyez-le en plusieurs parties.
file-crashed = Le fichier est endommagé, ou sa lecture demande plus de mémoire qu'il n'est permis.
file-server-fault = Le serveur n'a pas pu lire le fichier. Avertissez l'exploitant : { $fault }

## What is wrong with a digital signature

pdf-signature-damaged = Le fichier a été signé, puis modifié ou endommagé au point que sa signature est illisible.
pdf-signature-too-many = Il compte plus de { $most } signatures.
pdf-signature-altered = Le fichier a été altéré : ce n'est pas celui qu'a signé la signature { $field }.
pdf-signature-added-after =
    { $bytes ->
        [one] { $bytes } octet a été ajouté après la dernière signature, { $field }.
       *[other] { $bytes } octets ont été ajoutés après la dernière signature, { $field }.
    }
pdf-signature-pages-changed = Les pages ont changé entre la signature { $field } et la dernière.
pdf-signature-blank = La signature { $field } est encore vierge.
pdf-signature-revoked = Le certificat de la signature { $field } était déjà révoqué au moment de signer.
pdf-signature-revoked-since = Le certificat de la signature { $field } a été révoqué, et rien ne prouve qu'elle soit antérieure.
pdf-signature-revocation-unknown = On ignore si le certificat de la signature { $field } a été révoqué : son autorité n'a donné aucune réponse à jour.
pdf-signature-unsupported = La signature { $field } utilise un format ou un algorithme qui n'est pas accepté.
pdf-signature-unknown-root = La signature { $field } provient d'une autorité racine inconnue.
pdf-signature-bad-certificate = Le certificat de la signature { $field } n'était pas valide au moment de signer ({ $reason }).

## Spreadsheets: the names of sheets and columns, and some values

table-projects = Projets
table-steps = Étapes
table-contracts = Contrats
table-items = Éléments
table-project-id = Numéro du projet
table-stage = Phase
table-status = État
table-unproven = Étapes non prouvées
table-last-entry = Dernière inscription
table-left-out-of-accounts = Étapes exclues des comptes
table-voided-by = Inscrit par erreur, selon
table-step = Étape
table-kind = Type
table-act-date = Date de l'acte
table-entered = Inscrite le
table-signatures = Signatures
table-warnings = Non respecté
table-verification = Vérification
table-fee = Frais (lovelace)
table-entry = Inscription
table-reason = Motif donné
table-reason-by = Donné par
table-currency = Devise
table-terminated = Résilié le
table-provisional-reception = Réception provisoire
table-final-reception = Réception définitive
table-up-to-entry = Jusqu'à l'inscription
table-left-out = Étapes exclues
table-budget-line = Poste budgétaire
table-start = Début
table-due = Fin du délai
table-days-late = Jours de retard
table-stopped-since = Arrêté depuis
table-progress = Avancement physique (%)
table-planned = Avancement prévu (%)
table-measured = Mesuré le
table-unknown = Soldes inconnus
table-active = actif
table-suspended = suspendu
table-closed = clos
table-annulled = annulé
table-proven = prouvée
table-unattested = signée hors du système
table-newer-format = non prouvée : format plus récent
table-failed = en défaut
table-currency-of = { $field } (devise)

## The report

report-unknown = Inconnu : il faut le dossier de données de l'exploitant.
report-none = Néant.
report-projects =
    { $count ->
        [one] projet
       *[other] projets
    }
report-proven =
    { $count ->
        [one] étape prouvée
       *[other] étapes prouvées
    }
report-unproven =
    { $count ->
        [one] étape non prouvée, exclue des totaux
       *[other] étapes non prouvées, exclues des totaux
    }
report-faults =
    { $count ->
        [one] défaut de vérification
       *[other] défauts de vérification
    }
report-how-to-check = On peut le vérifier avec { $command }.
report-deployment = Réseau : { $network }. Installation : { $deployment }

## Its charts, each with a title and its method

chart-stages = Projets par phase
chart-stages-method = Leur nombre, aujourd'hui.
chart-time = Temps passé dans chaque phase
chart-time-method = Médiane des jours entre l'acte d'entrée et l'acte de sortie.
chart-idle = Goulots : projets à l'arrêt
chart-idle-method = Jours depuis le dernier acte, pour les dix plus longs.
chart-signing = Goulots : attente des signatures
chart-signing-method = Médiane des heures entre un brouillon et son inscription.
chart-overrides = Signé malgré un avertissement
chart-refusals = Refus
chart-refusals-method = Brouillons qui n'ont pas été signés, selon l'exploitant.
chart-out-of-time = trop de temps
chart-too-many-calls = trop d'appels
chart-too-many-tokens = trop de recours à l'IA
chart-out-of-fuel = trop de calcul
chart-crashed = une panne de l'agent
chart-handoffs = Renvois à une personne
chart-handoffs-method = Demandes pour lesquelles l'agent a été arrêté, selon l'exploitant.
chart-money-method = Tous les contrats, tels qu'inscrits et sans correction pour l'inflation.
chart-fees = Frais par étape
chart-fees-method = Moyenne payée au réseau, en ada.
chart-tokens = Recours à l'IA par étape
chart-tokens-method = Moyenne des jetons, pour les types d'étape qui ont utilisé un modèle.
chart-refused = { $kind } : renvoi
chart-expired = { $kind } : expiration
chart-money = Sommes en { $currency }
chart-money-left-out = Ces étapes sont exclues : { $steps }
chart-money-unknown = Les soldes d’ouverture inconnus sont omis.
chart-unpaid = Décomptes échus et impayés
chart-paid-late = Décomptes payés en retard
chart-receptions-overdue = Réceptions définitives en retard
chart-long-suspensions = Suspensions prolongées
chart-past-term = Contrats hors délai
chart-deadlines = Délais dépassés
chart-deadlines-method =
    { $payment ->
        [one] Paiement : { $payment } jour. Garantie : { $warranty }. Suspension : { $suspension }.
       *[other] Paiement : { $payment } jours. Garantie : { $warranty }. Suspension : { $suspension }.
    }

## Open contracting data

export-left-out = Les chiffres excluent les étapes { $steps }, qui ne peuvent être lues ou comptabilisées.
export-unknown = Certains de ses soldes d’ouverture étaient inconnus à son importation, et sont omis.
export-progress = Avancement physique du contrat { $contract }

sheet-active = actif
sheet-ada = { $amount } ada
sheet-agents = Versions approuvées de l'agent
sheet-annulled = annulé, sans retour
sheet-appointments = Actes de nomination (SHA-256)
sheet-asker = Demandé par
sheet-before = avant : { $amount }
sheet-cancels = Elle annule : { $kind }
sheet-check-items =
    { $count ->
        [one] { $check } (élément { $items })
       *[other] { $check } (éléments { $items })
    }
sheet-checked-again = ATTENTION : le service a été mis à jour, a contrôlé ce brouillon de nouveau et a trouvé ceci
sheet-checks = Contrôles
sheet-citation = { $project }, étape { $step } ({ $label })
sheet-cites = Renvoie à l'étape
sheet-closed = clos, sans retour
sheet-committee = Comité
sheet-configuration = Configuration (SHA-256)
sheet-contract-account = Compte du contrat { $contract }
sheet-cost = Coût, à la charge du service
sheet-date = Date
sheet-deployment = Installation
sheet-documents = Documents (SHA-256)
sheet-edges = Étapes permises et leurs signatures. Elles ne pourront jamais être modifiées
sheet-erasure = Un ordre d'effacement. Il est irréversible
sheet-erasure-entries =
    { $count ->
        [one] { $count } entrée
       *[other] { $count } entrées
    }
sheet-erasure-file = Un fichier
sheet-erasure-ground = Fondement, qui sera public
sheet-erasure-keeps = Les étapes inscrites, leurs signatures et les comptes ne changent pas.
sheet-erasure-several = Il y a { $count } ordres. Votre signature les fait tous exécuter, qu'ils l'aient déjà été ou non
sheet-erasure-sessions = Ce qui a été dit et lu dans ces conversations. Elles ne pourront plus être rejouées
sheet-evidence-of = Il sert de preuve pour
sheet-facts = Faits
sheet-flags = Alertes
sheet-from-document = { $document }, page { $page }
sheet-from-history = d'une étape antérieure
sheet-from-model = lu par un modèle d'IA dans { $document }, page { $page }
sheet-from-person = déclaré par : { $who }
sheet-from-system = du système { $system }
sheet-from-today = le jour de la proposition
sheet-green = vert, respecté
sheet-in = ENTRE
sheet-item-facts = Faits de l'élément { $item }/{ $count }
sheet-line-account = Compte du poste budgétaire { $line }
sheet-move = Ce sont les premières règles d'une nouvelle installation. En les signant, vous approuvez le transfert
sheet-move-from = Installation remplacée
sheet-move-to = Nouvelle installation
sheet-network = Réseau
sheet-new-committee = Le comité, qui décide de tous les changements à venir
sheet-not-named = Cette clé ({ $key }) ne peut pas signer ce brouillon, qui désigne : { $seats }.
sheet-operator = Clé de l'exploitant
sheet-order = Ordre
sheet-out = SORT
sheet-outcome = Le projet sera
sheet-own-key = { $key } (cette clé)
sheet-public-record = Registre public
sheet-reason = Motif pour continuer
sheet-red = ROUGE, non respecté
sheet-registry = Un changement des personnes qui peuvent signer
sheet-replaces = Valeurs qu'elle remplace : { $kind }
sheet-role = Rôle { $role }
sheet-roll-call = Un appel nominal : il ne change rien, et montre que vous avez toujours votre clé
sheet-rules = Un changement des règles du service
sheet-seat = { $seat } ({ $key })
sheet-service = Service
sheet-set-aside = Valeurs écartées
sheet-set-aside-by = écartée par : { $who }
sheet-signers = Signataires
sheet-stage = Phase
sheet-stays = reste
sheet-suspended = suspendu
sheet-test-network = { $network } (d'essai)
sheet-threshold = Signatures requises
sheet-transaction = Transaction
sheet-unchanged = { $value } (inchangé)
sheet-unknown = NON CONTRÔLÉ
sheet-unpinned = ATTENTION : l'installation est celle que désigne le fichier lui-même. Comparez son code à celui qu'a publié votre administration, ou utilisez --deployment.
sheet-validators = Version des validateurs
sheet-version = Version pour les nouveaux projets
sheet-voided = L'ouvrage inscrit par erreur
sheet-voided-effect = sort de tous les totaux, sans retour
sheet-yellow = JAUNE, non respecté
sheet-accounts = Effet sur les { $count } comptes réunis
sheet-by-model = Lu par IA
sheet-details = Données, contrôles au vert et détails techniques
sheet-difference = écart : { $amount }
sheet-doubts = Valeurs à comparer avec leur document
sheet-failed-checks = Contrôles qui ne sont pas au vert
sheet-gap = Historique incomplet
sheet-gap-seen = Étapes antérieures sans relevé, que les comptes omettent : { $count }.
sheet-items = Ce qu'elle couvre
sheet-one-of = { $name } ({ $number } sur { $count })
sheet-one-site = { $count } membres du comité utiliseraient des clés d'accès de { $site }, et { $threshold } signatures suffisent : son hébergeur pourrait gouverner seul. Il faut les sites de deux hébergeurs, ou d'autres clés.
sheet-papers = Pièces
sheet-passkey = { $name }, avec une clé d'accès de { $site }
sheet-wallet = { $name }, avec un portefeuille, depuis { $site }
sheet-scan = Numérisation
sheet-founders = Le déploiement commence avec ces clés. Comparez les mots de chacun avec ceux qu'il vous lit
sheet-scan-seen = Une pièce est une image, et son texte a pu être mal lu.
sheet-should-hold = Il fallait que : « { $check } »
sheet-step = étape { $step } : { $kind }
sheet-vouched = lu avec un doute, et confirmé par { $who }
sheet-who-signs = Qui signe chaque étape
lead-approve = Vous approuvez { $act }.
lead-approved = Les signataires ont approuvé { $act }.
lead-agents = Vous approuvez le changement des versions de l'agent qui peuvent préparer des brouillons.
lead-committee = Vous approuvez le changement du comité.
lead-erasure = Vous approuvez l'effacement de preuves (fichiers : { $files } ; conversations : { $sessions }).
lead-operator = Vous approuvez le changement de la clé de l'exploitant.
lead-registry = Vous approuvez le changement de ceux qui peuvent signer. Comparez d'abord les mots de chaque entrant avec ceux qu'il vous lit.
lead-roll-call = Vous montrez que vous avez toujours votre clé. Rien ne change.
lead-rules = Vous approuvez la version { $version } des règles, pour les nouveaux projets.
act-annul = l'annulation de { $work }
act-assign = la cession à { $payee } de { $amount } du décompte { $number } de { $work }
act-tax-id = le titulaire de l'identifiant fiscal { $id }
lead-card = Signer, c'est approuver { $act }.
act-award = l'attribution de { $work } à { $contractor } pour { $amount }
act-cancel = le retrait de l'étape { $step } ({ $kind }) de { $work }
act-certify =
    { $count ->
        [one] la certification de { $amount } à { $contractor } dans le décompte { $number } de { $work }
       *[other] la certification de { $amount } à { $contractor } dans { $count } décomptes de { $work }
    }
act-contractors = { $count } titulaires
act-correct = la correction de l'étape { $step } ({ $kind }) de { $work }
act-extend =
    { $count ->
        [one] la prolongation de { $work } de { $count } jour
       *[other] la prolongation de { $work } de { $count } jours
    }
act-pay = le paiement de { $amount } à { $contractor } pour { $work } ({ $kind })
act-pay-certificate =
    { $count ->
        [one] le paiement de { $amount } à { $contractor } pour le décompte { $number } de { $work }
       *[other] le paiement de { $amount } à { $contractor } pour { $count } décomptes de { $work }
    }
act-reduce = la réduction de { $work } de { $amount } ({ $kind })
act-resume = la reprise de { $work }
act-step = cette étape de { $work } : { $kind }
act-step-budget = cette étape de { $work } : { $kind }, avec un budget de { $amount }
act-step-for = cette étape de { $work } : { $kind }, pour { $amount }
act-suspend = la suspension de { $work }
act-title = « { $title } »
act-unnamed =
    { $count ->
        [one] son titulaire
       *[other] ses titulaires
    }
act-void = la radiation de { $work }, saisi par erreur
final-annul = C'est sans retour : un projet annulé n'admet plus aucune étape.
final-close = C'est sans retour : un projet clos n'admet plus aucune étape.
final-committee = Ce comité ne pourra pas y revenir : le nouveau décidera seul.
final-erasure = Ce qui est effacé ne se récupère pas, même d'une sauvegarde.
final-void = C'est sans retour : le projet sort de tous les totaux.
overview-balances = Ensemble, ils ajoutent aux comptes
overview-batch =
    { $count ->
        [one] Lot { $batch } : { $count } brouillon
       *[other] Lot { $batch } : { $count } brouillons
    }
overview-drafts = Chaque brouillon
overview-exception =
    { $count ->
        [one] { $subject } ({ $count } brouillon)
       *[other] { $subject } ({ $count } brouillons)
    }
overview-flag = ALERTE : { $flag }
overview-items = { $first } (le premier de { $count } éléments)
overview-kind = { $count } × { $kind }
overview-negative = Un montant négatif, exclu du total de son type
overview-read-by-model = Lu par un modèle d'IA
overview-no-exceptions = Aucune : tous les contrôles sont au vert, et rien n'est signalé.
overview-exceptions = Exceptions
overview-totals = Totaux
overview-single =
    { $count ->
        [one] Hors lot : { $count } brouillon
       *[other] Hors lot : { $count } brouillons
    }

inspect-do-not-sign = Ne signez pas ceci : { $reason }.
inspect-other-deployment = le fichier appartient à une autre installation que la vôtre
inspect-unknown-validators = l'installation n'utilise pas les validateurs que contient ce programme
inspect-shape = la transaction fait une chose que GOV.EXE ne vous demande jamais de signer ({ $detail })
inspect-missing = il manque au fichier la partie « { $part } » de cette transaction
inspect-altered = la partie « { $part } » du fichier n'est pas celle que scelle la transaction
inspect-unreadable = la partie « { $part } » du fichier est illisible
inspect-newer = une version plus récente de govexe a peut-être écrit la partie « { $part } » du fichier
inspect-disagrees = la partie « { $part } » du fichier décrit une autre étape que celle que vous signeriez
inspect-false-accounts = ses soldes ne sont pas ceux que donnent les étapes déjà inscrites
inspect-unapproved-agent = un agent que le comité n'a pas approuvé l'a préparé
inspect-unrecorded = le relevé d'une étape antérieure ({ $tx }) manque, et sans lui les comptes ne peuvent être refaits

## The checks that no policy can switch off

builtin-sources-agree = Les sources concordent
builtin-reading-sure = La lecture est sûre
builtin-documents-fit = Les documents correspondent à cette étape
builtin-signature-valid = La signature numérique est valide
builtin-fits-accounts = Le contrat existe, dans cette devise
builtin-history-known = Toutes les étapes antérieures sont connues
builtin-history-posts = Toutes les étapes entrent dans les comptes
builtin-balances-hold = Aucun solde ne devient négatif
builtin-counts-once = Rien ne compte deux fois
builtin-payee-not-stopped = Aucune mesure ne bloque les paiements à l’entrepreneur
builtin-facts-within-limits = Les faits respectent leurs limites
builtin-title-names-nobody = Le titre ne contient aucun renseignement personnel

## Corrections

correction-field = { $field } (correction)
correction-field-words = bon { $words }, bonne { $words }

## Why someone may not sign a step

objection-substitute = { $substitute } remplace { $replaced }. { $objection }
objection-no-mandate = { $name } n'a aucun mandat en vigueur pour signer à ce titre : { $role }.
objection-unknown-key = Une clé du rôle « { $role } » ({ $key }) ne figure dans le mandat de personne.
objection-over-limit = { $name } peut signer jusqu'à { $limit } par étape, et celle-ci est de { $asked }.
objection-other-agency = { $name } ne peut signer que pour les travaux de { $own }, et ceux-ci relèvent de { $agency }.
objection-no-agency = { $name } ne peut signer que pour les travaux de { $own }, et ceux-ci ne nomment aucun organisme.
objection-over-period-limit =
    { $days ->
        [one] { $name } peut signer jusqu'à { $limit } en un jour. Déjà { $used } sont signés ou à la signature, et cette étape est de { $asked }.
       *[other] { $name } peut signer jusqu'à { $limit } en { $days } jours. Déjà { $used } sont signés ou à la signature, et cette étape est de { $asked }.
    }
objection-proposed = { $name } a proposé cette étape, et ne peut donc pas la signer à ce titre : { $role }.
objection-signed-earlier = { $name } a signé l'étape « { $earlier } » : une autre personne doit signer l'étape « { $step } ».
objection-same-person = { $name } et { $other } comptent pour une seule personne, qui ne peut pas occuper deux places de signataire.
objection-too-few-signers = Trop peu de personnes peuvent aujourd'hui signer cette étape à ce titre : { $role }.
objection-too-few-people = Chaque signature ({ $roles }) doit être celle d'une personne différente, et trop peu peuvent signer aujourd'hui.
figure-unknown = inconnu

## The stages of a project

stage-mandate = Mandat
stage-planning = Planification
stage-procurement = Soumission
stage-payment = Paiement
stage-closure = Clôture

## The standard balances

balance-contracted = Contracté
balance-amended = Avenants
balance-redetermined = Révisions de prix
balance-certified = Certifié
balance-paid = Payé
balance-owed = Dû
balance-retained = Retenu
balance-advance-outstanding = Avance à rembourser
balance-deducted = Pénalités et déductions
balance-value = Valeur actuelle du contrat
balance-unknown = inconnu
balance-at-least = inconnu, et d’au moins { $amount }

## What bore a figure out

borne-out = confirmé par { $witnesses }
worked-out = calculé ainsi : { $working } ; confirmé par { $witnesses }
witness-wording = le fait d'être le seul montant ainsi nommé
witness-arithmetic = l'arithmétique du document
witness-account = le compte du contrat
witness-document = un autre document
witness-qr-code = le code QR
witness-system = un système de l'administration
witness-model = un modèle d'IA
witness-official = la réponse d'un responsable

## Red flags: whom they are about, and the name, the pattern and the risk of each

indicator-group-processes = Procédures
indicator-group-buyers = Acheteurs
indicator-group-entities = Entités adjudicatrices
indicator-group-tenderers = Soumissionnaires
indicator-title-r003 = délai de soumission court
indicator-title-r018 = offre unique
indicator-title-r024 = prix très proche de l'offre gagnante
indicator-title-r025 = trop d'offres perdantes
indicator-title-r028 = prix identiques
indicator-title-r030 = une offre tardive a gagné
indicator-title-r035 = toutes les offres écartées sauf la gagnante
indicator-title-r036 = offre la plus basse écartée
indicator-title-r038 = trop d'offres écartées
indicator-title-r048 = fournisseur aux activités disparates
indicator-title-r058 = offre anormalement basse
indicator-pattern-r003 = Il y a eu peu de jours pour soumissionner.
indicator-pattern-r018 = Un appel concurrentiel n'a attiré qu'un soumissionnaire.
indicator-pattern-r024 = La deuxième offre ne dépasse la gagnante que de cet écart.
indicator-pattern-r025 = Il soumissionne souvent et gagne dans cette proportion.
indicator-pattern-r028 = Des soumissionnaires différents ont demandé le même prix.
indicator-pattern-r030 = L'offre gagnante est arrivée après l'échéance.
indicator-pattern-r035 = Ce nombre de soumissionnaires a été écarté, et le seul restant a gagné.
indicator-pattern-r036 = Le meilleur prix a été écarté.
indicator-pattern-r038 = Cette part des offres a été écartée.
indicator-pattern-r048 = Il a gagné dans ce nombre de secteurs, plus que les autres.
indicator-pattern-r058 = La deuxième offre dépasse la gagnante de cet écart.
indicator-risk-r003 = Un délai court favorise qui était prévenu.
indicator-risk-r018 = Les autres ont pu être tenus à l'écart.
indicator-risk-r024 = Les prix ont pu être convenus.
indicator-risk-r025 = Il ne soumissionne peut-être que pour faire nombre.
indicator-risk-r028 = Un prix a pu être divulgué ou convenu.
indicator-risk-r030 = Les autres offres pouvaient alors être connues.
indicator-risk-r035 = On a pu lui dégager la voie.
indicator-risk-r036 = Cela peut dégager la voie à un favori.
indicator-risk-r038 = Des rivaux sont peut-être exclus, ou les offres sont de complaisance.
indicator-risk-r048 = Il n'est peut-être pas capable de travaux si différents.
indicator-risk-r058 = Le prix pourrait ne pas tenir.

## The report of `govexe flags`

indicator-summary = Procédures lues : { $read }. Annulées ou exclues : { $excluded }. Signalées : { $flagged }.
indicator-caveat = Une alerte est une raison d'y regarder, et ne prouve rien.
indicator-count = { $group } : { $count }
indicator-count-past-threshold = { $group } : { $count } (seuil { $threshold })

## A text that is not the value asked for.

unreadable-amount = « { $text } » n'est pas un montant.
unreadable-thousands = « { $text } » peut contenir des milliers ou des décimales : écrivez-le sans séparateur de milliers.
unreadable-number = « { $text } » n'est pas un nombre entier.
unreadable-decimal = « { $text } » n’est pas un nombre comme 45,5.
unreadable-date = « { $text } » n'est pas une date avec jour, mois et année, comme 2026-12-31.
unreadable-length = « { $text } » est trop long.
unreadable-empty = « { $text } » est vide.
unreadable-code = « { $text } » ne contient aucun numéro.
unreadable-tax-id = « { $text } » n'est pas un numéro fiscal ({ $mask }).

## Why a value that was read needs confirming.

doubt-words-differ = les lettres disent { $words }
doubt-check-digit = le chiffre de contrôle est faux
doubt-scanned = la valeur vient d'une image
doubt-chosen-by-model = c'est un modèle d'IA qui l'a lue
doubt-not-borne-out = rien ne confirme ce que c'est
doubt-code-differs = le code QR dit autre chose
doubt-date-order = une autre date de la page a le jour et le mois dans l'ordre inverse

## Why a figure raises a question or a warning. Each follows the name of a file.

weigh-unsure = rien ne confirme de quel montant il s'agit
weigh-no-sum = ses chiffres ne concordent pas
weigh-net-differs = ses chiffres ne concordent pas : { $working } = { $sum }, mais son montant net est de { $net }
weigh-unknown-deduction = je ne sais pas à quoi correspond une déduction
weigh-turned-down = il rejette une demande
weigh-code-differs = son code QR donne un autre total
weigh-total-differs = son nouveau total ne découle pas de la valeur inscrite, { $value }
weigh-previous-differs = il donne { $stated } comme déjà certifié, et le registre indique { $recorded }
weigh-accumulated-differs = il donne un cumul de { $stated }, et ce décompte le porterait à { $sum }
weigh-words-differ = il indique { $figure } en chiffres et { $words } en lettres

split-purchase = L'entrepreneur { $supplier } a obtenu des attributions rapprochées : { $each }. Aucune ne dépasse les { $threshold } qui exigent un appel d'offres, et ensemble elles totalisent { $total }.

store-file-erased = Ce fichier a été effacé sur ordre du comité, et n'est plus ni conservé ni accepté.

signing-no-draft = { $project } n'a aucun brouillon à la signature.
signing-wrong-signer = Cette clé ne peut pas signer le brouillon de { $project }, qui attend : { $needed }. Rien n'a changé.
signing-already-signed = Quelqu'un a déjà signé : les signataires ne peuvent plus changer. Pour en remplacer un, renvoyez le brouillon et proposez-le de nouveau.
signing-other-draft = Le brouillon a changé depuis que vous l'avez ouvert. Rouvrez-le et signez de nouveau.
signing-many-no-draft = Il n'est plus à la signature.
signing-many-wrong-signer = Cette clé ne peut pas le signer. Il attend : { $needed }.
signing-many-failed = Le service n'a pas pu le traiter. Réessayez ; si cela dure, avertissez l'exploitant du service.
upgrade-request-ended = Le service a été mis à jour, et la demande que vous aviez ouverte ici a pris fin. Rien n'a été inscrit pour elle. Si elle est toujours voulue, refaites-la.
upgrade-agent-not-approved = Le comité n'a pas approuvé l'agent de cette version ({ $short }). D'ici là, rien n'est préparé ni envoyé. `govexe config publish` le lui soumet.
halted-request = La demande
halted-trace = Ce qu'a fait l'agent
member-halted = L’agent s’est arrêté sur cette étape, et l’opérateur a été prévenu.
denial-project-on-hold = { $project } est bloqué : ses fiches ne concordent pas avec le registre public. Tant que l'exploitant ne l'a pas débloqué, il ne peut être que suspendu.
denial-agent-withdrawn = Le comité a retiré l'agent qui a préparé ce brouillon.
denial-payee-stopped = Depuis ce projet d’acte, le dossier { $case }, inscrit dans { $project }, bloque les paiements à l’entrepreneur.
denial-figure-changed = Un chiffre qu'utilise le contrôle « { $check } » a changé depuis le brouillon.
denial-sharing-withdrawn = Le brouillon repose sur une question posée à { $name }, que les règles de partage des données n'autorisent plus.
halted = J'ai arrêté une demande de { $by } parce qu'elle a dépassé une limite, et je l'ai transmise à l'exploitant. Son brouillon, s'il n'a pas déjà été envoyé, est retiré. Référence : { $session } ({ $cause }).
upgrade-agent-withdrawn = le comité a retiré l'agent qui l'a préparé, et il est en train d'être refait

portal-not-your-draft = Ce n'est pas à vous de signer ce brouillon : vous n'avez aucun des rôles qui le signent.
portal-not-your-batch = Ce lot n'a aucun brouillon que vos rôles signent.
portal-no-such-batch = Ce lot n'existe pas, ou n'a pas encore été confirmé dans la messagerie.
portal-not-your-key = Cette signature n'est pas celle de votre clé, et n'a donc pas été acceptée. Chacun remet la sienne.
portal-no-key = Aucune clé n'est encore enregistrée à votre nom. Adressez-vous à l'exploitant du service.
portal-only-reading = Vous pouvez lire ce brouillon, mais aucun de vos rôles ne le signe.
fate-also-refused = { $who } a aussi renvoyé le brouillon ({ $kind }) de { $project }, déjà retiré : { $reason }
fate-entered = L'étape a toutes ses signatures, et figure au registre public.
fate-expired = Il a expiré avant d'avoir toutes ses signatures.
fate-lapsed = Ce brouillon ne sera pas inscrit, même avec toutes ses signatures : l'une d'elles ne vaut plus. { $why }
fate-moved = Il a été retiré parce qu'une autre étape a fait avancer le projet.
fate-network = Il a été retiré parce que le réseau a changé. L'agent le prépare de nouveau.
fate-open = Signatures manquantes : { $count }.
fate-overtaken = Il a été retiré pour laisser passer une suspension ou une annulation.
fate-refused = { $who } l'a renvoyé : { $reason }
fate-registry = Il a été retiré parce que les signataires ont changé. L'agent le prépare de nouveau.
fate-sent = L'étape a toutes ses signatures. Le reçu arrive dans la messagerie dès son inscription.
fate-withdrawn = Il a été retiré sans être inscrit. Le motif est dans la messagerie.
ticket-ended = Ce lien a expiré. Rouvrez le brouillon dans le portail, ou demandez un autre lien.
ticket-not-asked = Cette clé n'est pas de celles qui doivent le signer.
ticket-nothing-awaits = Rien ici n'attend votre signature : vous l'avez signé, ou il a été retiré.
terminal-off = Ici, personne ne peut agir comme responsable depuis un terminal : utilisez Slack ou Teams. Pour un projet pilote, l'exploitant peut mettre `terminal_chat = true` dans govexe.toml.
terminal-bad-thread = Le nom d'un fil compte de 1 à { $max_thread_bytes } caractères, sans « | ».
terminal-unknown-speaker = Il n'y a ni responsable ni rôle « { $speaker } ». Il y a : { $known }.
pages-no-such-project = { $project } n'a aucune étape au registre public. Une étape tout juste signée met une minute ou deux à y paraître.
login-no-official = Votre compte n'appartient à aucun responsable ayant un mandat en vigueur. S'il le devrait, donnez cet identifiant à l'exploitant du service : { $subject }
login-not-a-demo = Ici, on se connecte avec son compte professionnel.
login-provider-down = Le fournisseur d'identité ne répond pas. Réessayez dans quelques minutes.
login-not-confirmed = Votre connexion n'a pas pu être confirmée. Réessayez ; si cela persiste, avertissez l'exploitant du service.
portal-reason-needed = Un refus exige un motif, d'au plus { $max_reason } caractères.
portal-already-sent = L'étape avait déjà toutes ses signatures et a été envoyée. Elle ne peut pas être retirée.
pages-packs-busy = D'autres dossiers sont en préparation. Réessayez dans un instant.
pages-document-not-yours = Ce document n'appuie aucune étape ni aucun brouillon que votre rôle puisse voir. Les documents sont réservés aux rôles qui signent l'étape et aux organes de contrôle.
pages-conversation-not-yours = Cette conversation est celle d'une autre personne, et ne fait partie d'aucun projet.

notice-answered-directly = J'ai répondu par message direct, car cela n'a pas sa place dans un canal.
notice-answer-in-channel = Pour répondre ici, mentionnez-moi. Les fichiers me parviennent aussi par message direct.
notice-answer-in-teams-channel = Pour répondre ici, mentionnez-moi. Les fichiers joints dans un canal ne me parviennent pas : envoyez-les par message direct.
notice-unbound = Ce compte n'est lié à aucun responsable : je n'ai donc pas lu votre message. Demandez à l'exploitant de GOV.EXE de lier { $who }.
notice-binding-expired = La liaison de ce compte a expiré : je n'ai donc pas lu votre message. Demandez à l'exploitant de GOV.EXE de confirmer { $who }, puis renvoyez-le.
notice-no-administration = Ce compte ne fait que recevoir des alertes. Le service s'administre avec la commande govexe, jamais par messagerie.
notice-too-long = Un message contient environ { $max_text_bytes } caractères et { $max_attachments } pièces jointes, pour au plus { $most } Mo en tout. Divisez-le.
notice-too-fast = Je lis au plus { $most } de vos messages par minute, et j'ai sauté les autres. Attendez une minute.
notice-question-closed = Ce bouton appartient à une question qui ne vous est plus posée : je n'ai donc rien fait.
notice-file-not-fetched = Je n'ai pas pu récupérer « { $name } », et je n'ai donc pas lu le message. Renvoyez-le-moi par message direct, avec le fichier lui-même (au plus { $most } Mo) et non un lien.
notice-maybe-lost = J'ai été interrompu pendant la lecture d'un de vos messages. S'il est resté sans réponse, renvoyez-le.

restore-announcement = Le service a été restauré. Tout ce qui avait été inscrit demeure. Les brouillons et les demandes en cours sont retirés, avec leurs signatures : si l'un d'eux est toujours voulu, proposez-le de nouveau.
stray-title = Alerte : une étape inscrite hors du service
stray-detail = L'inscription { $tx } de { $project } porte les signatures qu'exigent les règles, mais ce service ne l'a pas envoyée. Elle a pu échapper aux mandats, aux plafonds et aux contrôles.
hold-alert = { $project } est bloqué parce qu'il ne concorde pas avec le registre public. `govexe reconcile` donne le détail, et le débloque avec `--clear`.
reversal-resent = Le registre public a écarté des écritures annoncées comme définitives ({ $count }). Elles sont renvoyées, et personne ne doit les signer à nouveau.
reversal-landed = Le registre public a écarté des écritures annoncées comme définitives, et elles y sont revenues, inchangées ({ $count }). Il n'y a rien à faire.
reversal-lost = Le registre public a écarté des écritures annoncées comme définitives, et elles ne peuvent pas revenir ({ $count }). Chacune doit être proposée et signée à nouveau, une fois son projet débloqué par l'opérateur. Ne payez pas à nouveau ce qui l'a déjà été.
reversal-step = { $project } : écriture { $tx }
reversal-change = Un changement du comité : écriture { $tx }

signatures-not-public = les documents ne sont pas publics
signatures-no-such-file = je n'ai pas ce fichier

## The independent signing site

site-banner = Site de signature indépendant : { $host }
site-bad-link = Ce lien est incomplet. Rouvrez-le depuis le message d'origine.
site-portal-too-close = Ce site est inutilisable : l'adresse du portail lui permettrait de demander ses clés d'accès. Prévenez son hébergeur.
site-only-enrols = Ce site ne connaît pas encore le déploiement, et ne fait donc qu'enrôler des clés.
site-cancelled = Rien n'a été fait : l'opération a été annulée.
site-checking = Vérification…
site-framed = Ce site ne fonctionne pas dans une autre page. Ouvrez-le dans son propre onglet.
site-no-passkey = Rien n'a été fait : l'opération a été annulée, ou cet appareil n'a pas votre clé d'accès pour ce site.
site-no-prf = Cet appareil ou ce navigateur ne peut pas signer avec une clé d'accès (il lui manque PRF), et rien n'a été fait. Ouvrez le lien dans Chrome ou Safari sur un téléphone à jour, ou utilisez une clé de sécurité, un portefeuille ou un fichier de clé.
site-not-verified = Rien n'a été fait : l'appareil n'a demandé ni votre empreinte, ni votre visage, ni votre code.
site-other-network = Rien n'a été signé : le portefeuille est sur un autre réseau.
site-sending = Envoi…
site-unreachable = Le portail n'a pas répondu. Réessayez dans quelques minutes : signer deux fois est sans danger.
site-waiting = Confirmez sur votre appareil.
site-wallet-failed = Le portefeuille n'a pas signé ce qui lui était demandé. Vérifiez qu'il est déverrouillé, et sur votre compte.
site-with-wallet = Utiliser { $wallet }
site-home = C'est ici que l'on signe
site-home-lead = On arrive ici depuis un brouillon du portail, ou par un lien d'enrôlement. Ce site vérifie chaque étape lui-même, et votre clé ne quitte pas votre appareil.
site-show-code = Voir les mots de ma clé
site-your-code = Les mots de votre clé
site-enrol = Créez votre clé de signature
site-enrol-for = Ce lien est pour { $name }. Si ce n'est pas vous, n'allez pas plus loin.
site-enrol-how = Votre appareil garde une clé d'accès, et demande deux fois votre empreinte, votre visage ou votre code. Cela n'approuve rien.
site-enrol-where = Elle ne sert que sur { $host }. Vérifiez que c'est l'adresse publiée par le comité.
site-make-passkey = Créer ma clé d'accès
site-enrolled = Votre clé est prête
site-send-heading = Envoyez votre enrôlement
site-send-how = Enregistrez ce fichier et envoyez-le à qui vous a donné le lien. Il ne contient rien de secret.
site-save = Enregistrer le fichier
site-read-heading = Lisez ces mots au comité
site-read-how = En personne ou par téléphone. Chaque membre les compare sur son écran avant de vous installer. Ils ne sont pas secrets.
site-demo-seated = Le comité fictif vous a installé. Dans le portail, choisissez « { $name } », ouvrez un brouillon et prenez la place de son signataire.
site-to-portal = Aller au portail
site-nothing = Il n'y a rien à signer
site-refused = Ceci ne peut pas être signé
site-report = Ne le signez pas autrement, et prévenez l'hébergeur de ce site.
site-portal-says = Selon le portail : { $what }
site-asked-by = Selon le portail, { $name } l'a demandé.
site-sign = Signer
site-send-back = Le renvoyer avec un motif, dans le portail
site-proven = Vérifié ici
site-proven-what = Vous signez exactement ce que vous lisez. Les soldes découlent des étapes inscrites, et le comité a approuvé l'agent qui l'a préparé.
site-hearsay = Parole de l'exploitant
site-hearsay-what = Les noms des agents publics, le contenu des pièces, qu'aucune alerte ne manque, et que le brouillon tient toujours.
site-batch = Lot à signer
site-approve-many =
    { $count ->
        [one] Vous approuvez { $count } étape.
       *[other] Vous approuvez { $count } étapes.
    }
site-each = Chaque étape. Décochez celles que vous ne signez pas
site-exception = Exception
site-read-whole = La lire en entier
site-none-chosen = Aucune étape n'est cochée.
site-other-key = Rien n'a été signé : cette clé n'est pas celle qui doit signer.
site-committee = À la signature du comité
site-motion-hearsay = Les noms sont la parole de l'exploitant. Pas les mots de chaque clé : ils viennent de ce que vous signez.
site-signed = Signé
site-not-taken = La signature n'a pas été acceptée
site-complete = L'étape a toutes ses signatures. Le reçu arrive dans la messagerie.
site-motion-complete = Toutes les signatures sont réunies. L'exploitant doit encore l'envoyer.
site-missing = Votre signature est conservée. Signatures manquantes : { $count }.
site-taken = Signatures remises : { $count }.

## What surrounds every page

page-skip = Aller au contenu
page-demo = Démonstration : les personnes, les documents et le réseau sont fictifs.
page-log-out = Se déconnecter
page-sections = Sections
page-signatures = Signatures
page-evidence = Dossiers
page-go-back = Revenir
page-try-again = Réessayer
page-log-in = Se connecter
page-go-to-start = Aller à l'accueil
page-pages = Pages
page-previous = Page précédente
page-next = Page suivante
page-help = Aide et contact
page-help-signing = Les étapes se proposent dans la messagerie. Ici vous lisez chaque brouillon, et le signez ou le renvoyez avec un motif. Rien n'est inscrit sans toutes ses signatures.
page-help-lost = Si vous perdez le téléphone ou la clé qui vous sert à signer, prévenez aussitôt l'exploitant.
page-run-by = Le service est exploité par { $operator }
page-other-account = Utiliser un autre compte

## Logging in

page-login-lead = C'est ici que se signent les étapes d'un projet et que se consultent ses documents.
page-login-with-account = Se connecter avec son compte professionnel
page-login-not-set-up = La connexion n'est pas encore configurée. Avertissez l'exploitant du service.
page-login-choose = Choisissez qui incarner
page-login-awaited = À signer : { $count }
page-login-cancelled = La connexion a été annulée, ou commencée dans un autre navigateur. Réessayez.

## Requests that are not served

page-not-logged-in = Vous devez vous connecter
page-forbidden = Accès refusé
page-absent = Introuvable
page-nothing-done = Rien n'a été fait
page-not-now = Indisponible pour le moment
page-login-ended = Votre session a pris fin : rien n'a été fait. Connectez-vous et réessayez.
page-unavailable = Le service n'a pas répondu. Rien de ce qu'il avait accepté n'est perdu. Réessayez dans quelques minutes.
page-no-such-page = Il n'y a pas de page à cette adresse. Vérifiez que le lien est complet.
page-form-foreign = Le formulaire vient d'une autre session ou d'un autre site : rien n'a été fait. Rouvrez la page.
page-form-incomplete = Le formulaire est arrivé incomplet. Rouvrez la page.
page-form-too-large = Cela dépasse 128 Kio : c'est trop gros pour une signature ou un motif.

## The drafts that wait for an official

portal-tray = À votre signature
portal-tray-empty = Rien n'attend votre signature. Les brouillons se proposent dans la messagerie.
portal-tray-order = Celui qui expire le plus tôt vient en premier.
portal-tray-others = En attente d'une autre personne de votre rôle
portal-tray-unreadable = Ce brouillon est illisible pour le moment. Si cela dure, avertissez l'exploitant du service.
portal-tray-batch =
    { $count ->
        [one] Un lot : { $count } brouillon
       *[other] Un lot : { $count } brouillons
    }
portal-signatures = Signatures : { $signed }/{ $needed }
portal-expires = Expire le { $time }

## The signing page

portal-tell-operator = Avertissez l'exploitant du service.
portal-nothing-to-sign = Il n'y a rien à signer
portal-asked-by = Demandé par { $name }
portal-how-prepared = Comment l'agent l'a préparée
portal-history = L'historique du projet
portal-see-tray = Voir ce qu'il reste à signer
portal-signers = Signataires
portal-has-signed = A signé
portal-waiting = En attente
portal-you = { $name } (vous)
portal-decision = Votre décision
portal-sign-at-site = Signer avec votre empreinte
portal-site-checks = Cela ouvre { $site }, qui vérifie tout lui-même et demande votre clé d'accès.
portal-other-site = Ma clé d'accès est de { $site }
portal-try-passkey = Essayez de signer avec votre propre empreinte
portal-opened-another = Ce n'est pas le brouillon que vous avez ouvert le { $time }. Relisez-le : aucune signature de l'autre ne vaut ici.
portal-replaces = Il remplace un brouillon antérieur
portal-same-facts = Les données sont les mêmes.
portal-was-withdrawn = Le brouillon a été retiré
portal-not-entered = Signé, mais il ne sera pas inscrit
portal-lapsed = Un signataire précédent ne peut plus signer, et ce brouillon n'est donc pas inscrit. Le motif, et tout nouveau brouillon, arrivent dans la messagerie.
portal-signed-list = Ce que vous avez signé
portal-signed-none = Vous n'avez encore rien signé.
portal-reason-kept = Votre session a pris fin, et le brouillon n'a donc pas été refusé. Reconnectez-vous et envoyez votre motif, que voici :
portal-already-signed = Vous avez signé ce brouillon.
portal-demo-needs-link = Pour signer ici, ouvrez dans ce navigateur le lien complet qu'a affiché « govexe demo ».
portal-no-wallet = Ce navigateur n'a pas de portefeuille. Vous pouvez signer avec un fichier ou un jeton.
portal-signing-approves = En signant, vous approuvez cette étape. Avec la dernière signature, elle entre au registre public, pour toujours.
portal-demo-key = la clé de démonstration
portal-sign-with = Signer avec { $wallet }
portal-confirm-in-wallet = Confirmez dans votre portefeuille.
portal-handing-in = Remise en cours. Gardez cette page ouverte.
portal-declined = Rien n'a été signé : la demande a été refusée dans le portefeuille.
portal-other-network = Rien n'a été signé : le portefeuille est sur un autre réseau. Passez-le sur { $network }.
portal-wallet-failed = Rien n'a été signé. Vérifiez que le portefeuille est déverrouillé, et sur le compte de votre clé.
portal-by-file = Signer avec un fichier ou un jeton
portal-download-draft = Téléchargez le brouillon
portal-key-option = --key FICHIER
portal-download-transaction = téléchargez la transaction
portal-witness-file = Le fichier de votre signature (.witness)
portal-hand-in = Remettre la signature
portal-may-take-place = Le brouillon désigne une autre personne de votre rôle. Comme personne n'a encore signé, vous pouvez prendre sa place, puis signer.
portal-take-place = Prendre sa place
portal-refuse = Refuser ce brouillon
portal-refusal-reason = Votre motif, pour la personne qui l'a proposé
portal-refuse-and-withdraw = Le refuser et le retirer
portal-sign-offline = { $download } et signez-le sur votre poste. Le programme le contrôle lui-même, sans se fier à cette page.
portal-with-token = Avec un jeton, utilisez { $option }.
portal-with-cli = Pour cardano-cli, { $download }.

## After signing or refusing

portal-complete = L'étape a maintenant toutes ses signatures. Le reçu arrive dans la messagerie dès qu'elle est au registre public.
portal-signature-kept =
    { $count ->
        [one] Votre signature est conservée. Il en manque encore une.
       *[other] Votre signature est conservée. Il en manque encore { $count }.
    }
portal-signed = Signé
portal-not-a-signature = Ce n'est pas une signature. Il faut le fichier .witness qu'écrit « govexe sign » ou cardano-cli : pas le brouillon, et jamais votre clé.
portal-no-signature = Aucune signature n'est arrivée. Vérifiez que le portefeuille est sur le compte de votre clé.
portal-other-transaction = Cette signature ne porte pas sur la transaction affichée : elle vise un autre brouillon, ou le portefeuille a modifié celui-ci avant de signer.
portal-withdrawn = Le brouillon est retiré. La personne qui l'a proposé reçoit votre motif dans la messagerie.
portal-refused = Refusé
portal-draft-changed = Le brouillon a changé depuis que vous l'avez ouvert. Rouvrez-le avant de le télécharger.
portal-batch =
    { $count ->
        [one] Un lot de { $count } étape
       *[other] Un lot de { $count } étapes
    }
portal-batch-eyebrow = À examiner et à signer ensemble
portal-batch-open = À la signature : { $count }
portal-batch-sent = En route : { $count }
portal-batch-entered = Au registre public : { $count }
portal-batch-withdrawn = Retirés : { $count }
portal-batch-undrafted = Sans brouillon : { $count }
portal-batch-nothing = Aucun brouillon de ce lot n'attend vos rôles pour le moment.
portal-batch-exception = Exception
portal-batch-left-out = Écartés
portal-batch-drafts = Les brouillons
portal-batch-approves =
    { $count ->
        [one] En signant, vous approuvez l'étape ci-dessous. À la dernière signature, elle entre au registre public, sans retour.
       *[other] En signant, vous approuvez les { $count } étapes ci-dessous. À sa dernière signature, chacune entre au registre public, sans retour.
    }
portal-batch-signed = Vous avez signé ces brouillons.
portal-batch-may-take-place = Ces brouillons désignent une autre personne de votre rôle. Comme personne ne les a signés, vous pouvez prendre sa place dans tous, puis signer.
portal-batch-places-taken = Brouillons qui vous désignent désormais : { $count }.
portal-batch-download = Téléchargez le lot
portal-batch-witness-file = Le fichier de vos signatures (.witness)
portal-batch-hand-in = Remettre les signatures
portal-batch-not-signatures = Ce ne sont pas les signatures d'un lot. Il faut le fichier .witness que « govexe sign » écrit pour le lot : ni le lot, ni votre clé.
portal-batch-too-large = Cela dépasse 4 Mio : trop gros pour être les signatures d'un lot.
portal-batch-done = Brouillons signés : { $count }. Parmi eux, avec toutes leurs signatures : { $complete }.
portal-batch-back = Retour au lot
portal-batch-refuse = Refuser ces brouillons
portal-batch-refuse-one = Pour n'en refuser qu'un, ouvrez-le depuis la liste.
portal-batch-refuse-all = Refuser et tout retirer ({ $count })
portal-batch-refused = Brouillons retirés : { $count }. La personne qui les a proposés reçoit votre motif dans la messagerie.

## Finding a project

work-title = Nom
work-standing = Phase
work-in-mandate = Approuvé
work-in-planning = À l'étude
work-in-procurement = En appel d'offres
work-in-payment = En exécution
work-in-closure = Terminé
work-suspended = Suspendu
work-annulled = Annulé
work-handed-over = En transfert vers de nouvelles règles
work-late = En retard
work-stopped = À l'arrêt
work-formerly = Ses premières étapes figurent sous { $ids }, et sont comptées ici.
work-money = Argent
work-no-money = Aucun budget ni contrat n'est encore inscrit.
work-budget = Budget officiel
work-with-changes = Avec ses modifications
work-with-annulled = Du montant contracté, { $amount } ({ $share }) relève de projets annulés.
work-with-reissues = Du montant contracté, { $amount } ({ $share }) relève de contrats qui en répètent sans doute un autre.
work-left-out = Ces chiffres omettent des étapes dont la fiche n'est pas fiable ou ne peut être comptabilisée : { $steps }.
work-percent = { $number } %
work-contractor = Entrepreneur
work-unnamed = Entrepreneur dont le nom n'est pas public
work-worth = Valeur du contrat
work-built = Avancement
work-share-certified = Part certifiée
work-share-paid = Part payée
work-plan = Calendrier
work-due = Fin du délai
work-stopped-since = Les travaux sont à l'arrêt depuis le { $date }.
work-days-late =
    { $count ->
        [one] Son délai est dépassé de { $count } jour.
       *[other] Son délai est dépassé de { $count } jours.
    }
work-behind = Il est en retard sur son calendrier.
work-contract = Contrat { $number }.
work-tax-id = Numéro fiscal { $number }.
work-started = Début des travaux le { $date }.
work-measured = Dernière mesure le { $date }.
work-planned = Le calendrier prévoyait alors { $share }.
work-received = Travaux réceptionnés le { $date }.
work-terminated = Contrat résilié le { $date }.
work-no-term = Son début ou son délai n'est pas inscrit.
work-chart = Calendrier, avancement et paiements du contrat { $contract }
work-ledger = Grand livre du contrat { $contract }, en { $currency }
work-entry = Objet
work-date = Date
work-last-paid = Dernier paiement
work-steps = Étapes
work-certificate = Décompte { $number }
work-total = Total
work-step = Étape { $number }
work-act-of = acte du { $date }
work-signed-by = Signé par : { $offices }
work-corrected-by = Corrigé par l'étape { $number }. Voici ce qui avait été signé.
work-cancelled-by = Annulé par l'étape { $number } : il ne compte pas.
work-no-record = Cette étape a été signée hors du service, ou sa fiche est perdue : rien n'en montre les faits ni les contrôles.
public-title = Travaux publics
public-lead = Ce qui se construit, par qui, et pour combien. Chaque chiffre vient d'une décision signée que chacun peut vérifier.
public-search-label = Nom, lieu, entrepreneur ou numéro
public-search = Chercher
public-filters = Filtrer et trier
public-apply = Appliquer
public-clear = Retirer les filtres
public-show = Afficher
public-all = Tous les projets
public-only-late = En retard
public-only-stopped = À l'arrêt ou suspendus
public-only-unusual = Avec une anomalie
public-only-annulled = Annulés
public-agency = Organisme
public-place = Lieu
public-any = Tous
public-order = Ordre
public-by-newest = Les plus récents d'abord
public-by-latest = Par dernier acte
public-by-largest = Les plus gros d'abord
public-none = Aucun projet ne correspond.
public-works =
    { $count ->
        [one] { $count } projet
       *[other] { $count } projets
    }
public-late = En retard : { $count }
public-stopped = À l'arrêt : { $count }
public-totals-include = Ce sont les sommes des contrats de ces projets, telles qu'inscrites et sans correction pour l'inflation.
public-incomplete = Projets dont les sommes omettent des étapes : { $count }.
public-map = Carte des projets
public-mapped = Projets localisés : { $shown } sur { $all }. Le nord est en haut.
public-kilometres = { $number } km
public-data = Données ouvertes
public-data-lead = Téléchargez ces projets avec leurs contrats, montants et délais.
public-busy = Il y a trop de demandes en ce moment. Réessayez dans un instant.
public-voided = Ce projet a été saisi par erreur, comme l'inscrit { $project }. Il ne compte dans aucun total.
public-check = Vérifiez ces chiffres
public-check-lead = Ceci ouvre { $site }, un site indépendant. Votre appareil vérifie chaque signature et refait les comptes.
public-about = À propos de ce projet
public-point = Emplacement : { $latitude } ; { $longitude }
public-placard = Panneau de chantier, à imprimer
public-pack = Télécharger le paquet
public-pack-lead = Il permet de vérifier ce projet plus tard, sans réseau. Il ne contient ni documents ni données personnelles.
public-payments = Chaque décompte et chaque paiement
public-decisions = Décisions
public-decisions-lead = En tout : { $all }. Avec une anomalie : { $unusual }. La dernière vient en premier.
public-scan = Scannez pour voir ce qui est payé et construit, et le vérifier vous-même
public-printed = Imprimé le { $date }.
public-print = Imprimez cette page. Son code reste valable tant que dure le projet.
checker-banner = Vérification indépendante · { $host }
checker-title = Vérifier des travaux publics
checker-lead = Ce site ne croit pas l'administration sur parole. Votre appareil vérifie chaque signature et fait lui-même les comptes.
checker-find = Trouver un projet
checker-saved = Ouvrir un paquet enregistré
checker-saved-lead = Une fois ouvert, ce site fonctionne sans réseau.
checker-checking = Vérification sur cet appareil…
checker-framed = Une autre page a inclus ce site, donc rien n'est vérifié. Ouvrez directement son adresse.
checker-no-such-work = Le site de l'administration n'a pas ce projet, donc rien n'a été vérifié.
checker-unreachable = Le site de l'administration n'a pas fourni le paquet, donc rien n'a été vérifié. Réessayez, ou ouvrez un paquet enregistré.
checker-too-large = Ce fichier dépasse 256 Mo : il est trop gros pour être vérifié ici.
checker-no-pack = Ce fichier n'est pas le paquet d'un projet, donc rien n'a été vérifié.
checker-other-work = NON vérifié : vous avez demandé { $asked }, et le site de l'administration a fourni le paquet de { $other }.
checker-test-network = Ceci est un réseau d'essai. Rien n'y est un vrai projet.
checker-verified = ✓ Vérifié
checker-verified-lead =
    { $count ->
        [one] Sa { $count } décision est signée, intacte et au registre public. Cet appareil a calculé les chiffres ci-dessous.
       *[other] Ses { $count } décisions sont signées, intactes et au registre public. Cet appareil a calculé les chiffres ci-dessous.
    }
checker-holds = Les signatures sont valides
checker-asking-lead = Décisions signées et intactes : { $count }. Le registre public est consulté pour savoir si ce sont les dernières…
checker-unconfirmed-lead = Décisions signées et intactes : { $count }. Le registre public n'a pu être consulté, il peut donc y en avoir de plus récentes.
checker-partly = Vérifié en partie seulement
checker-unattested-lead = Décisions signées sans rien qui montre leurs faits ni leurs contrôles : { $count }. Les chiffres ci-dessous les omettent. Demandez pourquoi.
checker-newer-lead = Certaines décisions sont dans un format plus récent que ce site ne connaît. Les chiffres ci-dessous les omettent. Demandez à son hôte de le mettre à jour.
checker-failed = ✗ NON vérifié
checker-failed-lead = Quelque chose a été modifié, retiré ou ajouté dans les fiches de ce projet, donc aucun chiffre n'est montré. Gardez son paquet et prévenez la cour des comptes.
checker-denied-lead = Le registre public n'a pas exactement ces décisions : il en manque une ici, ou l'une n'y est pas. Un paquet enregistré peut être simplement ancien. Si un nouveau échoue aussi, prévenez la cour des comptes.
checker-false = ✗ La page de l'administration est fausse
checker-false-lead = Ses chiffres ne sont pas ceux des décisions signées. Vérifiez encore une fois, au cas où une décision viendrait d'être inscrite. S'ils diffèrent toujours, prévenez la cour des comptes.
checker-page-says = { $label } : la page dit { $said }, et les fiches signées donnent { $proven }.
checker-page-omits = { $label } : la page l'omet, et les fiches signées donnent { $proven }.
checker-proven = Ce que cela prouve
checker-proves-signed = Les services qu'exigent les règles ont signé chaque décision, et sa fiche n'a pas changé depuis.
checker-proves-sums = Les chiffres ci-dessus découlent de ces fiches.
checker-proves-latest = Les décisions sont au registre public et aucune ne manque, selon { $provider }, que l'hôte de ce site a choisi.
checker-proves-page = La page de l'administration a donné les mêmes chiffres à ce site. Comparez-les à ceux que vous avez vus.
checker-unproven = Ce que cela ne prouve pas
checker-not-true = Que les travaux ont vraiment eu lieu, que l'argent a circulé ou que le prix était juste. Cela prouve ce qui a été signé.
checker-not-documents = Ce que disent les documents. Seules leurs empreintes sont publiques.
checker-not-latest = Que ces décisions sont au registre public, et qu'aucune autre n'a suivi.
checker-not-page = Que la page de l'administration a les mêmes chiffres. Elle n'a pu être lue, comparez-les donc vous-même.
checker-not-decree = Que l'ancien comité a accepté le passage à un nouveau registre des projets.
checker-not-only = Qu'aucun autre projet ne prétend poursuivre les mêmes travaux.
checker-decisions = Les dernières décisions ({ $shown } sur { $all })
checker-details = Détails techniques
checker-deployment = L'hôte de ce site a choisi le registre qui a cette empreinte, que le journal officiel devrait aussi donner :
checker-file-title = Un document a-t-il servi de preuve ?
checker-file-lead = Choisissez un fichier, ou déposez-le sur cette page. Il ne quitte jamais cet appareil.
checker-file = Le document
checker-step = étape { $number } ({ $kind })
checker-file-found = Oui. Ce fichier même a servi de preuve à : { $steps }.
checker-file-absent = Ce fichier ne correspond à aucune preuve de ce projet. Une numérisation, ou une copie réenregistrée, ne correspond jamais.
checker-file-salted = Certains de ses documents nomment une personne, et seul un auditeur peut les comparer.
trace-outcome = Ce qui a été décidé
trace-in-order = Comment on en est arrivé là
trace-by-code = Un programme a rédigé ceci d'après le journal de l'agent, sans IA. Chaque heure ouvre les entrées de sa ligne.
trace-raw = Les entrées du journal
trace-all-entries = Toutes les entrées du journal ({ $count })
trace-held = respecté
trace-failed = NON respecté
trace-unchecked = NON contrôlé
page-works = Travaux publics
page-officials = Pour les agents publics
viewer-search-label = Tout nom ou numéro : titre, entrepreneur, appel d'offres, facture, année
viewer-found = Trouvés : { $count }
viewer-voided = Ce projet a été saisi par erreur, comme l'inscrit { $project }. Il ne compte dans aucun total.
viewer-file = Télécharger le dossier
viewer-file-lead = Un zip avec les documents que votre rôle peut voir, un classeur et le paquet.
viewer-public-page = Sa page publique
viewer-verified = Étapes sur cette page : { $shown } sur { $all }. Leurs signatures, fiches et journaux viennent d'être vérifiés, et sont valides : { $held }. Un document est contrôlé à son ouverture.
viewer-some-fail = Étapes de cette page qui NE se vérifient PAS : { $count }. Prévenez l'exploitant du service et la cour des comptes.
viewer-store-down = Les archives ne répondent pas, donc rien ne peut être vérifié ni ouvert pour l'instant. Voici la copie de la base de données.
viewer-holds = vérifié à l'instant
viewer-unchecked = invérifiable pour l'instant
viewer-fails = NE se vérifie PAS
viewer-fails-lead = Ce qui est montré de cette étape est la copie de la base de données, que les archives ne confirment pas :
viewer-signer = { $name } ({ $office })
viewer-entered = Inscrit le { $time }
viewer-answer-of = La réponse du système { $system }
viewer-all-steps = Toutes les étapes sur une page, à imprimer
viewer-contract = Contrat { $number }
viewer-answer = Ce qui a été demandé au système, et sa réponse
viewer-order = L'ordre date du { $date }, et son motif est : { $ground }
pages-no-such-work = Aucun projet ne porte ce numéro. Un projet tout juste signé met une minute ou deux à paraître.
pages-folder-name = documents
pages-pack-name = paquet
pages-answer-name = réponse du système { $system }
pages-missing-name = documents effacés ou manquants
deed-someone-wrote = Un agent public a écrit à l'agent.
deed-wrote = { $who } a écrit : « { $text } »
deed-attached = Pièce jointe : { $name }
deed-read-something = L'agent a lu un document.
deed-read = L'agent a lu { $name }, et l'a pris pour : { $class }.
deed-no-class = aucun type de document connu
deed-unreadable = L'agent n'a pas pu lire { $name }.
deed-signature-valid = Ses signatures numériques sont valides.
deed-scan = C'est une image, dont le texte a pu être mal lu.
deed-consulted-something = L'agent a consulté le système { $system }.
deed-consulted = L'agent a interrogé le système { $system } sur { $subject }.
deed-matches = Correspondances : { $count }.
deed-payments = Paiements qu'il indique : { $count }.
deed-not-found = Il ne l'a pas.
deed-system-failed = Le système { $system } n'a pas répondu.
deed-accounts = L'agent a consulté les comptes et les étapes antérieures du projet.
deed-rivals = L'agent a cherché les mêmes contrats et factures dans tous les projets.
deed-precedents = L'agent a comparé l'étape aux attributions antérieures, à la recherche d'alertes.
deed-raised = L'agent a envoyé ses alertes aux contrôleurs.
deed-signers = L'agent a cherché qui peut signer cette étape.
deed-model-message = L'agent a demandé à un modèle d'IA le sens du message.
deed-model-document = L'agent a demandé à un modèle d'IA où un document donne certaines valeurs.
deed-model-summary = L'agent a demandé à un modèle d'IA un résumé, qui ne fait pas partie de la fiche.
deed-checked-something = L'agent a fait les contrôles des règles et en a inscrit les résultats.
deed-checked = L'agent a inscrit ses contrôles. En tout : { $all }. Non réussis : { $failed }.
deed-check = « { $label } ». { $detail }
deed-flag = Alerte : { $name }. { $seen }
deed-went-ahead = { $who } a demandé de poursuivre, pour ce motif : « { $reason } »
deed-drafted = L'agent a préparé le brouillon pour ses signataires.
deed-posted = L'agent a écrit dans la messagerie.
deed-told = L'agent a dit à { $who } :
deed-shown = L'agent a montré le brouillon à { $who }.
deed-receipt = L'agent a envoyé le reçu à { $who }.
deed-signed = { $who } a signé.
deed-substituted = Un autre titulaire du rôle a pris la place d'un signataire.
deed-barred = { $who } n'a pas eu le droit de signer. { $why }
deed-stale = Le brouillon ne pouvait plus être inscrit tel quel.
deed-sent = Avec toutes ses signatures, l'étape a été envoyée au registre public.
deed-entered = L'étape a été inscrite au registre public.
deed-resent = Le réseau n'a pas gardé l'étape, qui a donc été renvoyée.
deed-denied = Le service n'a pas permis l'appel { $tool } de l'agent : { $reasons }.
deed-failed = L'appel { $tool } de l'agent a échoué.
table-ledger = Grand livre
table-payments = Paiements
table-last-paid = Dernier paiement
table-signed-by = Signé par
report-trial = Ce rapport porte sur un réseau d'essai. Rien n'y est une inscription officielle.
report-attention = Ce qui demande de l'attention
report-not-proven = Étapes qui ne se vérifient pas
report-flags = Alertes dans les projets en cours
report-overrides = Étapes de projets en cours signées malgré un avertissement
report-contract = Contrat { $contract }
report-owed = Il reste dû { $owed } sur le décompte { $number } du contrat { $contract }
report-since = Suspendu depuis le { $date }
report-days-late =
    { $count ->
        [one] { $about } : { $count } jour de retard.
       *[other] { $about } : { $count } jours de retard.
    }
report-step = Étape { $number } ({ $kind }). { $remarks }
report-more = Les { $count } autres
chart-overrides-method = Étapes où un contrôle n'était pas respecté, ou n'a pas pu être fait.
chart-not-held = Non respecté : « { $check } »
viewer-title = Dossiers
viewer-lead = L'historique et les documents de chaque projet. Chaque accès est consigné.
viewer-search = Chercher
viewer-no-match = Aucun projet ne correspond.
viewer-active = actif
viewer-suspended = suspendu
viewer-closed = clos
viewer-annulled = annulé

## A project's history

viewer-history = Historique du projet
viewer-grounds = Faits, contrôles et documents
viewer-public-part = Ceci est la partie publique. Le reste est réservé aux rôles qui signent cette étape et aux organes de contrôle.
viewer-how-prepared = Comment l'agent l'a préparée
viewer-pending = À la signature : { $step }
viewer-signed-by = Signé par : { $names }
viewer-transaction = Transaction { $id }
viewer-damaged = La pièce manque aux archives, ou est endommagée. Avertissez l'exploitant du service.
viewer-erased = Effacé sur ordre du comité ({ $order }). Il n'en reste que l'empreinte.

## The public pack


## A document

viewer-signatures = Signatures numériques
viewer-original = L'original
viewer-download = Télécharger ({ $size } ko)
viewer-passages = Ce qui en a été tiré
viewer-no-passages = Aucun fait n'a été tiré de ce document.
viewer-page-as-read = Page { $number }, telle que l'agent l'a lue
viewer-scanned = Le texte a été reconnu dans une image, et peut contenir des erreurs.
viewer-page = Page { $number }
viewer-signatures-valid = Les signatures sont valides.
viewer-signature-untrusted = Une signature n'est pas fiable.
viewer-signatures-invalid = Les signatures ne sont PAS valides.
viewer-unsigned = Il n'a pas de signature numérique.
viewer-revocation-unchecked = Révocation non vérifiée
viewer-revocation-unknown = Révocation inconnue : la vérification a échoué
viewer-not-revoked = Certificat non révoqué
viewer-revoked-later = Révoqué après la signature
viewer-revoked = Certificat révoqué
viewer-only-timestamp = Un simple horodatage : il n'approuve rien
viewer-supports = À l'appui de : { $steps }
viewer-in-step = { $kind } (étape { $number })
viewer-in-draft = { $kind } (brouillon)
viewer-time-proven = { $time }, prouvé par un horodatage
viewer-time-claimed = { $time }, selon le signataire

## A session of the agent

trace-title = Ce qu'a fait l'agent
trace-steps = Pas : { $count }
trace-public-part = Ceci est la partie publique. Ce qui a été dit et lu à chaque pas est réservé aux organes de contrôle.
trace-message = Message d'une personne
trace-reply = Réponse à l'appel { $call }
trace-failure = L'appel { $call } a échoué
trace-notice = Avis du service
trace-detail = Détail
trace-disclosed = Rendu public
trace-event = Ce qui est arrivé
trace-input = Ce qu'a demandé l'appel { $call }
trace-permitted = permis
trace-needs-signatures = seulement avec des signatures
trace-denied = refusé
trace-finished = La session s'est terminée
trace-superseded = terminée par la mise à jour du service
trace-crashed = Arrêtée : l'agent a échoué
trace-out-of-fuel = Arrêtée : trop de calcul
trace-too-many-calls = Arrêtée : trop d'appels
trace-too-many-tokens = Arrêtée : trop de recours à l'IA
trace-out-of-time = Arrêtée : elle a duré trop longtemps
trace-asked-by = À la demande de { $name }
trace-session = Session { $id }
trace-payload = Empreinte de ce qui a été dit et lu { $hash }
trace-call = Appel { $call } : { $tool }

sign-nothing-signed = Rien n'a été signé.
sign-other-draft = Cette signature ne porte pas sur ce brouillon, qui a peut-être changé. Signez le brouillon actuel, tel quel.
sign-hand-over = Signé. Remettez { $file } à la personne qui a demandé votre signature.
sign-exported = Le brouillon est dans { $file }, prêt pour `{ $command }`.
sign-declined = La réponse n'était pas « oui ».
sign-ask = Signer ?
sign-ask-to-substitute = Le brouillon désigne une autre clé de votre rôle. Prendre sa place ?
sign-question = { $question } [oui/non]
sign-yes = oui o
sign-complete = Signé. { $project } a maintenant toutes ses signatures.
sign-incomplete = Signé. Signatures qui manquent encore à { $project } : { $missing }.
sign-ask-many =
    { $count ->
        [one] Signer ce brouillon ?
       *[other] Signer les { $count } brouillons ?
    }
sign-ask-to-substitute-many = Brouillons qui désignent une autre clé de votre rôle : { $count }. Y prendre sa place ?
sign-done-many = Brouillons signés : { $count }. Parmi eux, avec toutes leurs signatures : { $complete }.
sign-for-others = Brouillons destinés à d'autres clés, non affichés : { $count }.
sign-left-out = ÉCARTÉ : { $projects }. { $reason }
sign-none-fit = Aucun brouillon ne peut être signé.
sign-none-named = Aucun de ces brouillons ne désigne cette clé ({ $key }).
sign-none-taken = Aucune signature n'a été acceptée.
sign-nothing-pending = Aucun brouillon n'attend cette signature.
sign-saved-many = Brouillons dans { $file }, prêts pour `govexe sign` : { $count }.

## La requête composée

ask-subject-works = Ouvrages
ask-subject-contracts = Contrats
ask-subject-certificates = Décomptes
ask-subject-payments = Paiements
ask-subject-guarantees = Cautionnements
ask-subject-steps = Étapes
ask-between = du { $from } au { $until }
ask-since = depuis le { $date }
ask-until = jusqu'au { $date }
ask-as-of = en date du { $date }
ask-by = par { $column }
ask-average = en moyenne
ask-descending = par { $column }, en ordre décroissant
ask-ascending = par { $column }, en ordre croissant
ask-with = avec { $column }
ask-without = sans { $column }
ask-has = { $column } contient « { $words } »
ask-lacks = { $column } ne contient pas « { $words } »
ask-yes = oui
ask-no = non
ask-unknown = inconnu
ask-percent = { $number } %
ask-no-column = Il n'y a pas de colonne « { $name } ».
ask-not-of = « { $column } » n'est pas une colonne de : { $subject }.
ask-bad-condition = La condition « { $condition } » ne convient pas à sa colonne.
ask-no-total = « { $column } » n'a pas de total par groupe.
ask-no-grouping = On ne peut pas grouper par « { $column } ».
ask-only-today = Je ne connais « { $column } » qu'à ce jour.
ask-too-large = La requête est trop grande : « { $part } » admet au plus { $most }.
ask-gap-withheld = Exclus parce qu'un fait est caché à votre rôle, ou effacé : { $count }.
ask-gap-unrecorded = Exclus parce que le fait demandé n'y est pas inscrit : { $count }.
ask-gap-unknown = Ces totaux omettent des soldes d'ouverture que nul ne connaît : { $count }.
ask-gap-imported = Contrats repris avec un solde d'ouverture, dont je n'ai pas les actes antérieurs : { $count }.
ask-gap-left-out = Étapes que je n'ai pu compter, d'où une réponse peut-être incomplète : { $count }.
ask-state-preparing = en préparation
ask-state-tendering = en appel d'offres
ask-state-running = en cours
ask-state-stopped = arrêté
ask-state-suspended = suspendu
ask-state-finished = reçu
ask-state-terminated = résilié
ask-state-closed = clos
ask-state-annulled = annulé
ask-state-active = actif
ask-column-count = Nombre
ask-column-works = Ouvrages
ask-column-work = Ouvrage
ask-column-name = Titre ou lieu
ask-column-title = Titre
ask-column-agency = Organisme
ask-column-place = Lieu
ask-column-funding_source = Source de financement
ask-column-budget_line = Poste budgétaire
ask-column-inspecting_office = Bureau d'inspection
ask-column-tender = Appel d'offres
ask-column-file_number = Dossier
ask-column-state = Situation
ask-column-stage = Phase
ask-column-status = Statut
ask-column-last_act = Dernier acte
ask-column-idle_days = Jours sans acte
ask-column-budget = Budget officiel
ask-column-over_budget = Écart au budget
ask-column-contracts = Contrats
ask-column-had = Étape inscrite
ask-column-contract = Contrat
ask-column-supplier = Entrepreneur
ask-column-supplier_tax_id = Numéro fiscal
ask-column-currency = Devise
ask-column-awarded = Date d'attribution
ask-column-start = Début
ask-column-term = Délai en jours
ask-column-extra_days = Jours de prolongation
ask-column-progress = Avancement
ask-column-planned = Avancement prévu
ask-column-late = En retard
ask-column-stopped_since = Arrêté depuis
ask-column-days_stopped = Jours d'arrêt
ask-column-received = Date de réception
ask-column-warranty_end = Fin de la garantie
ask-column-due = Échéance
ask-column-overdue = Échu
ask-column-days_late = Jours de retard
ask-column-imported = Solde d'ouverture
ask-column-policies = Cautionnements en vigueur
ask-column-last_certificate = Dernier décompte
ask-column-value = Valeur actuelle
ask-column-remaining = Reste à certifier
ask-column-amended_share = Part des avenants
ask-column-redetermined_share = Part des révisions
ask-column-certified_share = Part certifiée
ask-column-paid_share = Part payée
ask-column-accrued_interest = Intérêts de retard courus
ask-column-date = Date
ask-column-month = Mois
ask-column-year = Année
ask-column-certificate = Décompte no
ask-column-age = Ancienneté en jours
ask-column-due_by = Échéance au plus tard
ask-column-paid_on = Date de paiement
ask-column-days_to_pay = Jours jusqu'au paiement
ask-column-kind = Type d'étape
ask-column-step = Étape no
ask-column-amount = Montant
ask-column-days = Jours accordés
ask-column-warned = Avec avertissement
ask-column-flagged = Signalé
ask-column-assigned = Cédé
ask-column-uncertified = Sans décompte préalable
ask-column-before_contract = Antérieur au contrat
ask-column-covers = Couvre
ask-column-act_number = Acte
ask-column-order = Ordre de paiement
ask-column-invoice = Facture
ask-column-policy = Police
ask-column-insurer = Assureur
workbook-entry = Inscription
workbook-total = Total de { $count }
workbook-impersonal = Ce classeur omet les données personnelles.

## Questions libres

question-taken = Je l'ai compris ainsi : { $query }.
question-found = { $subject } : { $count }.
question-found-in = { $subject } : { $count }. Ouvrages : { $works }.
question-groups = Groupes par { $column } : { $count }.
question-total = { $column }, au total
question-mean = { $column }, en moyenne
question-cell = { $column } : { $value }
question-unrecorded = (non inscrit)
question-more = Et { $count } de plus, compris dans les totaux. Dites « classeur » pour la liste entière.
question-aside = Je n'ai pas tenu compte de « { $words } ».
question-unknown = Je ne sais pas ce que désigne « { $words } » : ce n'est ni un ouvrage, ni un lieu, ni un organisme, ni un entrepreneur, ni un fait que je connaisse. Je ne réponds pas sans le savoir. Qu'entendez-vous par là ?
question-so-far = J'ai compris le reste ainsi : { $query }. Si cela suffit, dites « quels ».
question-what-i-know = Je peux lister et totaliser ouvrages, contrats, décomptes, paiements et cautionnements, par période, entrepreneur, organisme, lieu ou situation.
question-period-of-what = Que voulez-vous savoir de cette période : ce qui a été attribué, certifié ou payé ?
question-how-much-of-what = Combien de quoi : attribué, certifié, payé ou dû ?
question-too-many = Cela fait trop de questions en une. Pouvez-vous les poser séparément ?
question-workbook = Le classeur
question-which-document = De quelle étape voulez-vous le document ? Nommez l'ouvrage et l'étape.
question-documents = Documents de l'étape { $step } : { $count }.
question-documents-withheld = Les documents de l'étape { $step } sont réservés à ses signataires et aux contrôleurs.
reminded-by = { $name } vous rappelle que ceci attend votre signature :
reminded = J'ai envoyé un rappel à { $role }. Projets d'acte en attente : { $count }.
reminded-nobody = Je n'ai envoyé aucun rappel : aucun projet d'acte n'attend cette signature.
question-drafts-limits = Je ne peux pas choisir les brouillons par date ni par montant, et je ne regarde que les { $most } premiers.
no-such-drafts = Aucun brouillon de ce genre n'attend de signatures.
question-unknown-of-drafts = Je ne sais pas ce que désigne « { $words } » : je sais seulement quels brouillons attendent des signatures, et de qui. Cela suffit-il ?
question-which-ones = Desquels parlez-vous ? Je n'ai pas de question antérieure dans ce fil.
question-why = Je ne connais que le motif enregistré avec une étape, comme une suspension ou une prolongation. De quelle étape le voulez-vous ?
no-step-covers = Aucune étape ne couvre cela : je n'ai rien enregistré, et rien ne bloque encore les paiements.
why-red = Chaque ligne dit ce que le contrôle exige et ce qu'il a trouvé. Aucun motif ne lève un contrôle rouge : corrigez la donnée ou le document, puis redemandez l'étape.
why-yellow = Chaque ligne dit ce que le contrôle exige et ce qu'il a trouvé. Vous pouvez corriger la donnée, ou continuer avec un motif que verront les signataires et les auditeurs.
no-failed-check = Aucun contrôle n'a échoué dans ce fil depuis une heure. Voici les étapes qui ont continué malgré un contrôle.
model-says = Selon un modèle d'IA : { $words }
model-declined = Un modèle d'IA n'a pas trouvé comment répondre à cela avec les registres. Je n'ai rien fait.
query-person = quelque chose qu'une personne doit voir
query-drafts = les brouillons qui attendent des signatures
query-briefing = ce qui demande de l'attention
query-failed_checks = pourquoi un contrôle a échoué
query-how = comment demander une étape
briefing = Ce qui demande de l'attention · { $date }
briefing-empty = Rien ne demande d'attention : ni dettes, ni retards, ni garanties qui expirent, ni brouillons.
briefing-payable = Certificats à payer : { $count }.
briefing-overdue = Certificats échus : { $count }.
briefing-uncertified = Contrats en cours sans certificat depuis le début du mois dernier : { $count }.
briefing-late = Travaux en retard : { $count }.
briefing-lapsing = Garanties expirées ou qui vont expirer : { $count }.
briefing-drafts = Brouillons en attente de signatures : { $count }.
briefing-many-drafts = Beaucoup de brouillons attendent des signatures. Les { $count } premiers attendent :
ask-column-progress_gap = Part certifiée moins avancement
ask-column-reason = Motif
ask-column-increase = Hausse sur le contrat
ask-column-increase_share = Part de hausse
ask-column-unpaid = Valeur pas encore payée
ask-column-budget_spent = Part du budget payée
ask-column-retained_share = Part retenue
question-which-work = Je peux répondre pour un ouvrage ou pour tous. Lequel, et quelle étape ?
