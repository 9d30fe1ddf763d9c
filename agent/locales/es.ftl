## Conversation

help = Leo los documentos, hago los controles y preparo cada paso. Firman ustedes: yo no puedo.
help-propose = Proponer un paso: «proponé licitación → pago para la { $id }», o una de estas órdenes y el número de la obra. Adjuntá los documentos, o los pido.
help-create = Empezar una obra, con su nombre entre comillas: { $steps }.
help-facts = Indicar datos: «contrato A-12, monto 1250000, fecha 2026-03-05». Separá varios contratos con punto y coma.
help-ask = Consultar: «estado», «historial», «cuentas», «alertas» y una obra; «buscar …»; «mis pendientes».
help-change = Cambiar tu borrador, en su conversación: «cambiá el monto a 1300000». Devolver uno: «rechazo la { $id } porque …».
help-style = Para confirmar cada paso antes de que lo prepare: «modo guiado». Para hablar con alguien: «necesito una persona».
help-steps = Pasos: { $steps }.
propose-noun = proponé { $noun }
unclear = No entendí, y no hice nada. ¿Querés registrar un paso o hacer una consulta? Decime cuál, y de qué obra.
unclear-of = No estoy seguro de qué necesitás, y no hice nada. Así está la obra; si querés registrar un paso, decime cuál.
button-help = Ver ejemplos
says-help = ayuda
how-to-ask = No preparé nada, porque no parece un pedido. Para registrar ese paso ({ $step }), escribí «{ $command } { $id }». Lo firman: { $signers }.
how-to-begin = No preparé nada, porque no parece un pedido. Para ese paso ({ $step }), escribí «{ $command }» y el nombre de la obra entre comillas. Lo firma al menos: { $signers }.
its-id = NÚMERO-DE-OBRA
ok-is-not-enough = Un «ok» no vale como respuesta ni como firma, y no hice nada.
files-for-what = ¿Para qué paso y qué obra son estos archivos? Mandalos de nuevo con el pedido. Para sumarlos a tu borrador, mandalos en su conversación con «agregá esto».
negated = Entendido: no preparo nada.
acknowledged = Anotado. Un mensaje nunca vale como firma; «mis pendientes» muestra lo que espera la tuya.
cannot-sign = No puedo firmar por nadie: no tengo la clave de ninguna autoridad.
person-called = Pasé tu mensaje, con su contexto, a: { $who }.
the-operator = quien opera el servicio
was-being-asked = Yo le estaba preguntando esto:
no-question = No hay ninguna pregunta abierta, y no hice nada.
no-administration = Eso no se hace por chat, lo pida quien lo pida. Los mandatos, los límites y los accesos los cambia quien opera el servicio ({ $operator }). Las claves que firman y las reglas necesitan además la firma del comité.
style-direct = Tu estilo es directo: preparo el borrador apenas tengo todo lo necesario.
style-guided = Tu estilo es guiado: te muestro cada paso, y no lo preparo hasta que digas «preparalo».
understood-by-model = Un modelo de IA interpretó tu mensaje como: { $what }.
step-wanted = Entiendo que querés registrar este paso: { $step }.
steps-wanted = Son varios pasos, cada uno con sus documentos y sus firmas. Primero: { $step }. Cuando quede registrado: { $then }.
move-to = pasar a { $to }
shall-i-draft = ¿Lo preparo? Respondé «preparalo».
still-to-do = De lo que pediste para { $project } falta: { $steps }.
button-go = Preparar el borrador
says-go = preparalo
button-cancel = Cancelar
says-cancel = cancelar
button-next = Seguir
button-refuse = Devolver
says-refuse = rechazo la { $project }
button-pending = Mis pendientes
says-pending = mis pendientes
button-person = Hablar con una persona
says-person = necesito una persona
says-guided = modo guiado
says-direct = modo directo
link-project = Ficha de la obra
link-session = Qué hizo el agente
link-pack = Constancia pública, verificable por cualquiera
asks-for-person = { $who } pide hablar con una persona: { $text }
or-cancel = Para dejarlo, escribí «cancelar».
cancelled = Dejé el pedido. No cambió nada.
unanswered = Dejé el pedido, porque mi pregunta quedó sin respuesta. Podés volver a hacerlo.
replaced = Dejé el pedido anterior, que estaba incompleto.
nothing-changed = No se preparó ni cambió nada.

## Failures

unavailable = No pude terminar, porque un servicio no responde. No se perdió nada: probá de nuevo en unos minutos. Ya avisé a quien opera el sistema.
broken = No pude terminar, por una falla del sistema. Ya avisé a quien lo opera.
denied-no-mandate = No figurás con un mandato vigente. Pedile a quien opera el sistema que lo revise.
denied-observer = Tu rol puede consultar, pero no proponer ni retirar pasos.
denied-index-behind = Mi copia del registro público está atrasada, y no trabajo con datos viejos. Probá de nuevo en unos minutos.
denied-component = El comité no aprobó esta versión del agente, así que no preparo nada hasta que lo haga. Los borradores a la firma conservan sus firmas. Ya avisé a quien opera el sistema; después, repetí el pedido.
denied-grant-ended = El pedido es demasiado viejo para seguir. Hacelo de nuevo.
denied-outside-grant = Intenté algo que no tengo permitido en este pedido, y fui detenido. No se hizo nada, y ya avisé a quien opera el sistema.
denied-not-shared = Las reglas de uso de datos no permiten esa consulta. Ya avisé a quien opera el sistema.
request-failed = Falló un pedido de { $who }: { $detail }
system-down = No pude consultar { $system }: { $detail }

## Finding the project and the step

name-the-project = ¿De qué obra se trata? Decime su número, como { $id }, o parte de su nombre.
one-of-these = ¿De cuál de estas obras se trata? Decime su número.
closest-project = Busqué la obra por «{ $name }».
no-projects = Todavía no hay obras.
no-such-project = No encontré ninguna obra con «{ $subject }».
which-project = Hay varias obras. Repetí el pedido con el número de una:
illegal-create = Una obra nueva no puede empezar con { $step }.
illegal-active = { $project } está en la etapa { $stage }, donde sus reglas no permiten ese paso ({ $step }).
already-there = { $project } ya está en la etapa { $stage }. Nombrá el paso que querés registrar.
illegal-suspended = { $project } está suspendida en la etapa { $stage }, así que no admite ese paso ({ $step }).
stop-instead = La suspensión frena también los pagos. Para detener la obra y seguir pagando lo adeudado, reiniciala y registrá este paso: { $step }.
restart-instead = Si los trabajos estaban paralizados, escribí «{ $command }».
illegal-closed = { $project } se cerró en la etapa { $stage }, y ya no admite ese paso ({ $step }) ni otro.
illegal-annulled = { $project } se anuló en la etapa { $stage }, y ya no admite ese paso ({ $step }) ni otro.
illegal-busy = Hay otro paso a la firma. Cuando quede registrado, puede que éste sí corresponda.
possible-steps = Pasos posibles: { $steps }.
which-step = Puede ser más de un paso. Repetí el pedido con uno: { $options }.
edge-option = «{ $command } … a { $to }»
not-handed-over = { $project } no fue traspasada, así que no hay nada que continuar.
already-continued = { $project } ya continúa como { $successor }.

## Evidence

attach = Necesito que adjuntes: { $documents }.
incomplete = Faltan datos
still-owed = Hay certificados sin pagar por { $owed }.
state = Necesito que me indiques: { $facts }.
example-code = { $field }, como «{ $word } A-12»
example-text = { $field }, como «{ $word } "…"»
example-number = { $field }, como «{ $word } 7»
example-decimal = { $field }, como «{ $word } 45,5»
may-be-unknown = Si alguno no se sabe, escribí «{ $word } desconocido», o «el resto desconocido». Se puede indicar después con una corrección.
may-be-unnumbered = Si el contrato no tiene número, escribí "sin número".
term-unit = { $field }: indicalo en días corridos o en meses.
example-date = { $field }, como «{ $word } 2026-03-05»
example-money = { $field }, como «{ $word } 1250000»
stray-figure = No sé a qué corresponde «{ $figure }», así que no tomé los datos de ese mensaje. Repetilos con su nombre delante, como «monto 1000» o «fecha 2026-03-05», y los nombres entre comillas. Si no hacen falta, escribí «seguí».
stated-twice = El mensaje da dos valores para { $field }. Repetí los datos con uno solo, o separá los ítems con punto y coma.
unreadable-file = No pude leer { $file }: { $cause }
no-document-registry = No tengo acceso a un registro de documentos. Adjuntá { $number }.
no-such-document = El registro de documentos no tiene { $number }. Revisá el número, o adjuntalo.
a-document = documento
class-assumed = No reconocí { $file }, y lo tomé como { $class }.
too-many-items = Un paso admite hasta { $most } ítems. Dividilo en varios.

## Checks

blocked = No se puede preparar
warnings = Advertencias
give-a-reason = Para seguir igual, respondé «porque …» con el fundamento: queda registrado a tu nombre y lo ven quienes firman. También podés corregir un dato.
check-unknown = No pude comprobarlo: falta un dato, está en otra moneda, o un sistema no responde.
sources-differ = { $field }: tomé { $chosen }, pero también consta { $other }.
value-doubtful = { $field }: leí { $value }, pero { $doubt }.
doubt-cited = { $doubt } (pág. { $page }: «{ $quote }»)
confirm-or-correct = Compará con el documento y respondé «confirmo», o escribí el dato correcto. La confirmación queda registrada a tu nombre.
value-confirmed = { $field }: confirmado ({ $by })
amount-not-whole = No sé con certeza qué importe es «{ $words }», así que no tomé los datos de ese mensaje. Repetilos con la cifra completa, como «monto 1500000» o «monto USD 5000».
figure-open = { $file }: { $why }. ¿Cuál de estos corresponde?
figure-choice = { $number }) { $field }: { $value } ({ $grounds })
figure-line = pág. { $page }: «{ $line }»
figure-by-model = leído por un modelo de IA, { $grounds }
model-reads-another = un modelo de IA lee otro importe
figures-differ = { $field }: las fuentes no coinciden. ¿Cuál de estos corresponde?
which-way = Hablás de una reducción, y este monto aumentaría el valor del contrato. ¿Cuál de estos corresponde?
as-a-reduction = como reducción
choose-a-figure = Respondé con su número, o indicá otra cifra. La respuesta queda registrada a tu nombre.
other-class = Leí { $file } como otra clase de documento: { $class }.
other-contract = { $file } trata del contrato { $contract }, que no es de esta obra.
other-work = { $file } trata de «{ $work }», que está registrada como { $project }. Proponelo allí, o adjuntá el documento de esta obra.
unknown-work = { $file } trata de «{ $work }», que no parece ser esta obra.
other-contractor = { $file } nombra a { $party }, que no es el contratista de este contrato.
two-currencies = { $field } es { $other }, y el monto es { $own }. Indicá ambos en la moneda del contrato.
about-another-matter = { $file } trata de { $matter } ({ $grounds }).
has-its-own-step = Eso se registra con otro paso: { $step }.
has-no-step = Las reglas de esta obra no tienen un paso que lo registre, y no puede cargarse como otra cosa.
advisory-summary = Resumen de un modelo de IA, solo orientativo: { $summary }
about-file = { $file }: { $detail }
pages-unread = No leí { $count } de las páginas escaneadas de { $file }: son demasiadas.
not-signed = No tiene firma digital.
signature-holds = Está tal como se firmó.
revocation-not-checked = No se controló la revocación.
time-only-claimed = La hora de firma es la que declara quien firmó.
unattested-steps = Pasos firmados por fuera del sistema, o con un registro que no puedo leer: { $count }. No conozco sus montos, así que las cuentas pueden estar incompletas.
fact-missing = Falta el dato { $field }.
unknown-contract = La obra no tiene un contrato { $contract }. Tiene: { $known }.
other-currency = El contrato { $contract } es en { $expected }, y hay un monto en { $found }.
how-to-correct = Decime qué paso o certificado corregir y el valor correcto, como en «certificado 4 monto 12480000 porque …». Para su fecha, su contrato o su número de certificado, escribí «paso 4 contrato correcto A-12». Si nunca ocurrió, escribí «paso 4 sin efecto porque …». «historial» numera los pasos.
nothing-to-correct = La obra no tiene ese paso. «historial» los numera.
no-such-order = Esta obra no tiene ningún pago vigente con la orden { $order }.
which-item = Hay { $count } ítems posibles. Repetí el pedido agregando el contrato, o el paso y el ítem.
cannot-correct = El paso { $step } ({ $kind }) no tiene el dato { $field }.
cannot-cancel = El paso { $step } ({ $kind }) no cambia ninguna cuenta, así que no se puede dejar sin efecto. Sus datos se pueden corregir.
already-right = El paso { $step } ({ $kind }) ya dice eso, así que no hay nada que corregir.
corrects-step = Corrige el paso { $step } ({ $kind }):
cancels-step = Deja sin efecto el paso { $step } ({ $kind }), que se tendrá por no ocurrido.
was = antes: { $value }
account-after = { $whose }, después de este paso:
holder-contract = Contrato { $contract }
holder-line = Partida { $line }
holder-no-line = Sin partida
certificate-of = { $contract }, certificado { $number }
below-zero = { $whose }: «{ $balance }» quedaría en { $amount }. Revisá la cifra, o corregí antes los pasos que se apoyan en ella.
left-out-unread = El paso { $step } queda fuera de las cuentas, porque no tengo un registro suyo que pueda leer.
left-out-unposted = El paso { $step }, ítem { $item }, queda fuera de las cuentas. { $why }
not-awarded = El contrato { $contract } no estaba adjudicado.
rule-unbalanced = Su regla contable no balancea.
correct-it-first = En esta obra no se mueve dinero hasta que una corrección lo arregle.
would-break = Con esta corrección otro paso dejaría de encajar. Corregilo o dejalo sin efecto antes.
paper-contract = El contrato { $number }
paper-invoice = La factura { $number }
paper-certificate = El certificado { $number }
paper-order = La orden de pago { $number }
paper-act = El acto { $number }
payee-stopped = Los pagos a este contratista están trabados: { $places }. Registrá antes el levantamiento o, si éste es el depósito que se ordenó, indicá el oficio.
paid-into-case = Los pagos a este contratista están trabados: { $places }. El dinero tiene que ir a la cuenta del oficio indicado, y no al contratista.
contract-counted = { $what } ya pertenece a una obra: { $places }. Si aquélla se cargó por error, descartala antes.
invoice-counted = { $what } ya está registrada: { $places }.
certificate-counted = { $what } ya está registrado: { $places }.
order-counted = { $what } ya está registrada: { $places }. Si ese paso tiene un error, corregilo.
act-counted = { $what } ya está registrado: { $places }. Si ese paso tiene un error, corregilo.
invoice-overpaid = { $what } es de { $total }, y hay { $paid } pagados o a la firma. No entran { $amount } más.
may-be-counted = { $what } se parece a lo ya registrado en { $places }. Seguí adelante sólo si no es lo mismo.
in-step = { $project } paso { $step }
in-draft = un borrador de { $project }
in-this-step = otro ítem de este paso
of-contract = contrato { $contract }
numbered = número { $number }
too-long = tiene { $found } caracteres, y el límite es { $most }. Escribí sólo el número o el nombre.
reason-too-long = El motivo tiene { $found } caracteres, y el límite es { $most }. Repetí el pedido con uno más breve, y adjuntá el resto.
unprintable = tiene un carácter que no se puede mostrar. Escribilo de nuevo.
out-of-range = tiene que estar entre { $least } y { $most }.
not-a-plan = indicá el porcentaje acumulado previsto al final de cada mes, hasta llegar a 100, como 10/25/60/100.
year-out-of-range = el año tiene que estar entre { $least } y { $most }.
amount-too-large = Un monto no puede tener más de 15 cifras enteras.
title-names-a-person = El nombre de una obra es público para siempre, y éste parece tener datos personales: { $words }. Repetí el pedido con un nombre que no los tenga.
how-to-void = Nombrá la obra que se cargó por error. Si ya terminó, te voy a preguntar en qué otra obra asentarlo.
void-elsewhere = { $project } ya terminó y no admite más pasos, así que su descarte se asienta en una obra en curso. Lo habitual es usar aquella a la que duplica.
voided-by = { $project } se cargó por error. Un paso de { $by } la quitó de todos los totales.
leaves-totals = Esa obra saldrá de todos los totales, sin vuelta atrás. Su historial se conserva.
offer-handover = { $project } sigue en la versión { $version } de las reglas, que no tiene el paso «{ $step }». Las reglas vigentes sí lo tienen. Un traspaso lleva la obra a ellas con sus cuentas y su historial, y después podés repetir el pedido.
adopted-agrees = El servicio se actualizó. Retomé este borrador con sus firmas, lo controlé de nuevo y no encontré nada nuevo.
adopted-warns = El servicio se actualizó. Retomé este borrador con sus firmas y lo controlé de nuevo. Antes de firmar, leé lo que encuentro ahora. Si está mal, devolvelo.
adopted-not-sent = Ya tenía todas las firmas, así que nadie más iba a leer esto. Lo retiré sin enviarlo.
now-reads = El borrador no tiene el dato { $field }, y ahora leo { $value }.
propose-it-again = Ese borrador era anterior a la actualización, así que no puedo rehacerlo por mi cuenta. Si todavía corresponde, proponelo de nuevo.

## Batches

batch-preview = Lote por confirmar: { $step }
batch = { $count ->
    [one] Lote para firmar: { $step } · una obra
   *[other] Lote para firmar: { $step } · { $count } obras
}
batch-would-enter = { $count ->
    [one] Entra una obra.
   *[other] Entran { $count } obras.
}
batch-with-warnings = { $count ->
    [one] Una obra tiene advertencias, y entra sólo con un fundamento:
   *[other] { $count } obras tienen advertencias, y entran sólo con un fundamento:
}
batch-want-a-reason = { $count ->
    [one] Una obra no se preparó, porque sus advertencias piden un fundamento:
   *[other] { $count } obras no se prepararon, porque sus advertencias piden un fundamento:
}
batch-failing = { $count ->
    [one] No se cumple en una obra. { $examples }
   *[other] No se cumple en { $count } obras. { $examples }
}
batch-left-out = { $count ->
    [one] Queda afuera 1:
   *[other] Quedan afuera { $count }:
}
batch-recorded = { $count ->
    [one] Una obra ya está cargada o a la firma, y no se repite: { $names }.
   *[other] { $count } obras ya están cargadas o a la firma, y no se repiten: { $names }.
}
batch-waiting = Esperan su turno, y se suman al lote cuando les toque: { $names }.
batch-and-more = Y { $count } más.
batch-and-others = { $names } y { $count } más
batch-fees = Registrarlas cuesta unos { $fees } ada en comisiones.
batch-fees-and-reserves = Registrarlas cuesta unos { $fees } ada en comisiones, y { $kept } ada quedan reservados en las obras para sus próximos pasos.
batch-shall-i = { $count ->
    [one] ¿Preparo el borrador de la que no tiene advertencias?
   *[other] ¿Preparo los { $count } borradores que no tienen advertencias?
}
batch-give-a-reason = { $count ->
    [one] Para preparar también la que tiene advertencias, respondé «porque …» con el fundamento: queda registrado a tu nombre.
   *[other] Para preparar también las { $count } con advertencias, respondé «porque …» con el fundamento: queda registrado a tu nombre.
}
button-go-batch = Preparar el lote
batch-too-large = Un lote admite hasta { $most } obras. Mandalas en varias partes.
batch-awaits-operator = El lote cuesta más que el límite de gasto por hora, así que espera la aprobación del operador. Ya le avisé, y sigo solo cuando apruebe.
batch-approval-wanted = { $who } pidió un lote de { $count } obras que toma { $ada } ada de la billetera, más que el límite por hora. Para aprobarlo: govexe wallet approve { $batch }
batch-awaits-funds = No hay fondos suficientes para registrar el lote. Ya le avisé al operador, y vuelvo a intentarlo cada hora.
batch-funds-wanted = A la billetera le faltan { $ada } ada para el lote de { $count } obras que pidió { $who }.
batch-not-funded = El lote esperó una semana sin fondos o sin la aprobación del operador. Mandalo de nuevo cuando eso se resuelva.
batch-drafting = Preparando el lote: { $done } de { $count }.
batch-standing = A la firma: { $open }. En camino: { $sent }. Registradas: { $landed }.
batch-yet-to-sign = le falta firmar { $count }
batch-entered = { $count ->
    [one] Terminó el lote de { $step }: quedó registrado un paso.
   *[other] Terminó el lote de { $step }: quedaron registrados { $count } pasos.
}
batch-dropped = { $count ->
    [one] Del lote de { $step } salió una obra, que no queda registrada:
   *[other] Del lote de { $step } salieron { $count } obras, que no quedan registradas:
}
batch-changed-meanwhile = Algo cambió mientras esperaba. Mandala de nuevo para ver qué.
says-refuse-batch = rechazo el lote de la { $project }
why-refuse-batch = ¿Por qué devolvés el lote? El motivo le llega a quien lo propuso.
batch-refused = { $count ->
    [one] Devolví un borrador del lote.
   *[other] Devolví { $count } borradores del lote.
}
which-batch = No sé a qué lote te referís. Usá el botón «Devolver» de su tarjeta, o nombrá una de sus obras.
columns-read-so = Así leo las columnas de { $table }:
column = { $letter } «{ $heading }»
column-disputed = no la uso: otra columna también podría ser «{ $field }»
columns-unused = No uso: { $columns }.
how-to-correct-a-column = Si leí mal una columna, decímelo así: «la columna F es pagado» o «la columna F no va».
list-needs-an-act = Tengo la planilla. Para cargar sus obras necesito que adjuntes uno para todas: { $documents }.
list-has-nothing-new = La planilla no trae ninguna obra nueva que pueda cargar.
list-total-agrees = La suma de los contratos coincide con el total de la planilla, { $total }.
list-total-differs = El último total de la planilla es { $total }, que no es la suma de los contratos que entran.
rows-are-notes = Tomo como títulos o notas, y no como obras: { $names }.
balance-enters-unknown = { $count ->
    [one] «{ $field }» falta en una obra: entra como desconocido, no como cero, y se puede informar después.
   *[other] «{ $field }» falta en { $count } obras: entra como desconocido, no como cero, y se puede informar después.
}
cells-unread = { $count ->
    [one] No pude leer una celda, y su obra entra sin ese dato:
   *[other] No pude leer { $count } celdas, y sus obras entran sin esos datos:
}
same-number-as-row = La { $row } tiene el mismo número de contrato, con otro contratista.
left-out-come-back = { $count ->
    [one] La fila que queda afuera vuelve en una planilla, con su motivo. Corregila y mandala, sola o con las demás: sólo se agrega lo nuevo.
   *[other] Las { $count } filas que quedan afuera vuelven en una planilla, con sus motivos. Corregilas y mandalas, solas o con las demás: sólo se agrega lo nuevo.
}
link-left-out = Filas que quedan afuera
left-out-file = filas-sin-cargar
heading-why-left-out = Por qué quedó afuera
none-outdated = No hay obras en curso con reglas anteriores que pueda traspasar.
handover-then-continuation = Cada obra se cierra con su traspaso y sigue, con sus cuentas, bajo un número nuevo. Son dos firmas: primero los traspasos y después las continuaciones, que preparo solo y que tienen su propio costo.
suspended-stays = Está suspendida, y sólo se puede traspasar después de reanudarla.
pile-too-large = Puedo ordenar hasta { $most } papeles por vez. Mandalos en varias partes.
pile-left-over = Lo que no entró en el lote
paper-not-recognised = No reconozco qué documento es.
paper-of-another-step = Es de otra clase ({ $class }), y va en otro paso.
paper-names-no-work = No dice su contrato, ni nombra una obra que pueda identificar.
contract-not-recorded = Ninguna obra tiene el contrato { $contract }.
contract-in-several = El contrato { $contract } podría ser de { $projects }.
pile-give-a-reason = Para sumar las que tienen advertencias, respondé «porque …» con el fundamento.
pile-name-the-work = Para ubicar un papel, decime su obra, uno por renglón: «{ $file } es de la { $id }».
pile-send-alone = Si una obra necesita un dato o una corrección, mandá sus papeles aparte, nombrándola.
pile-rest-dropped = Dejo afuera lo que sobró. El lote sigue como está.

## Drafts

draft = Borrador
preview = Antes de prepararlo
begins-in = La obra empieza en la etapa { $to }.
stays-in = Etapa: { $to }.
moves = La obra pasa de { $from } a { $to }.
item-of = Ítem { $number } de { $count }
with-note = { $text } ({ $note })
key = clave { $key }
from-system = según { $system }
from-document = { $class }, pág. { $page }
from-model = leído por un modelo de IA: { $class }, pág. { $page }
from-person = indicado por { $role }
from-history = de un paso anterior
from-today = hoy
justification = Fundamento de { $who } para seguir: { $reason }
to-be-signed-by = Deben firmar:
signers = Firmantes:
has-signed = firmó
yet-to-sign = falta su firma
did-not-sign = no firmó
latest-news = Última novedad: { $news }
on-chain = quedó registrado en el asiento { $tx }, que todavía no es definitivo.
queued = { $project } tiene otro paso a la firma. Tu pedido de { $step } espera su turno (delante: { $ahead }), y entonces lo controlo.
left-the-queue = Tu pedido de { $step } de { $project } salió de la fila sin prepararse.
news = { $project }, { $step }: { $news }
partly-signed = firmó { $signed }. Falta { $missing }.
substituted = cambió un firmante. Ahora deben firmar { $missing }.
receipt = Registrado: { $step } · { $project } · { $title }
signed-by = Firmaron
public-entry = Asiento público
final = el asiento ya es definitivo.
rolled-back = la red descartó el asiento antes de que fuera definitivo, y lo volví a enviar. No hace falta firmar de nuevo.
stuck = el asiento está demorado. Sigo intentando, y avisé a quien opera el sistema.
stuck-alert = La transacción { $tx } de { $project } no entra en la cadena: { $detail }
submission-delayed = tiene todas sus firmas, pero todavía no pude enviarlo. Sigo intentando; las firmas se conservan.
changed = quien lo propuso pidió un cambio. Retiré este borrador, y las firmas dadas ya no valen.
how-to-change = El borrador sigue igual, porque no entendí el cambio. Nombrá el dato y un solo valor, como en «cambiá el monto a 1300000», o escribí «reemplazá» y adjuntá el documento nuevo.
change-needs-document = El borrador sigue igual: ese dato nombra otro ítem. Escribí «reemplazá» o «agregá» y adjuntá su documento, o devolvé el borrador y proponelo de nuevo.
change-again = Con ese cambio no puedo prepararlo. Corregí el dato, o adjuntá otro documento.
no-draft-to-change = No cambié nada. Un borrador lo cambia quien lo propuso, en la conversación donde lo pidió, y sólo si es el último que pidió ahí.
refused = { $who } devolvió el borrador: { $reason }
expired = el borrador venció sin todas sus firmas. Se puede volver a proponer.
overtaken = una suspensión o anulación pasa primero. Retiré el borrador, y lo controlo de nuevo en su turno.
not-sent = no se envió. { $why } Las firmas dadas ya no cuentan. Lo reviso de nuevo con las reglas vigentes.
signer-barred = no se aceptó una firma. { $why } El borrador sigue a la firma: otra persona del rol puede tomar el lugar mientras nadie firme, o se lo puede devolver.
stale-registry = cambiaron las autoridades habilitadas, y las firmas dadas ya no valen. Preparo un borrador nuevo.
stale-network = cambió una condición técnica de la red, y las firmas dadas ya no valen. Preparo un borrador nuevo, con el mismo contenido.
stale-project = la obra cambió mientras tanto. Vuelvo a controlar el paso.
how-to-refuse = Para devolver un borrador: «rechazo la { $id } porque …».
why-refuse = ¿Por qué devolvés el borrador de { $project } ({ $step })? Tu motivo queda registrado, y lo ven quien lo propuso y quienes firman.
which-draft = No devolví nada. ¿Cuál de estos borradores?
nothing-to-refuse = No devolví nada: ningún borrador espera tu firma, ni hay uno tuyo a la firma.
no-draft = { $project } no tiene ningún borrador a la firma.
refusal-recorded = Retiré el borrador de { $project }. Tu motivo queda registrado.
refusal-not-yours = Sólo puede devolverlo quien lo propuso o un titular de un rol que lo firma.
refusal-too-late = Ya tiene todas las firmas y fue enviado. Si tiene un error, proponé una corrección.

## Answers

latest-projects = Últimas obras:
projects-found = Obras:
how-to-search = Decime qué buscar: un número de obra, parte del nombre, un expediente, un contrato o una identificación tributaria.
found-in-system = En { $system }:
contract-number = contrato { $contract }
not-published = monto no publicado
and-more = Y { $count } más. Agregá palabras para acotar.
pending = Esperan tu firma:
nothing-pending = No hay nada esperando tu firma.
proposed-by-you = Lo que propusiste, y espera a otros:
lapsed = Ya no está en funciones: { $who }. Este borrador no se puede enviar con esa firma.
succession-entered = Lo que ya quedó registrado sigue siendo válido: cuenta quién estaba en funciones ese día.
succession-drafts = Un borrador a medio firmar no se envía con la firma de quien dejó el cargo: lo preparo de nuevo, y hay que volver a firmarlo. Mientras nadie haya firmado, otro titular del rol puede tomar el lugar.
succession-how = El mandato nuevo, o la suplencia, lo carga quien opera el servicio ({ $operator }); la clave nueva la aprueba el comité.
open-drafts = Borradores a la firma:
no-open-drafts = Hoy no hay ningún borrador a la firma.
steps-of-which = Puedo mostrar qué pasos de ese tipo ({ $step }) tiene registrados una obra: repetí la pregunta con su número. No preparé nada.
steps-of-kind = Pasos de ese tipo ({ $step }) registrados en { $project }: { $count }.
headroom-purpose = Puedo sumar las modificaciones anteriores y compararlas con el tope, sin preparar nada.
headroom = Contrato { $contract }: { $amended } de modificaciones sobre { $contracted }, a valores básicos. Hasta el tope del { $cap } % quedan { $left }.
fits = Un { $percent } % más son { $asked }: entra.
goes-over = Un { $percent } % más son { $asked }: se pasa por { $over }.
no-cap = No puedo saberlo: las reglas no fijan un tope para las modificaciones.
no-open-contracts = La obra no tiene contratos en ejecución.
awaiting = espera la firma de { $signers }.
being-entered = firmado, en camino al registro público.
queue-behind = Pedidos en espera detrás: { $count }.
stage = Etapa
status-active = en curso
status-suspended = suspendida
status-closed = cerrada
status-annulled = anulada
continued-by = Continúa como { $successor }.
as-of = Al { $date }, según la fecha de cada acto.
no-contracts = No hay contratos registrados.
contract-heading = Contrato { $contract }: { $state }
started-on = iniciado el { $date }
stopped-since = paralizado desde el { $date }, con el plazo detenido
term-running = en plazo, que vence el { $due }
term-passed =
    { $days ->
        [one] un día de atraso: el plazo venció el { $due }
       *[other] { $days } días de atraso: el plazo venció el { $due }
    }
term-kept = terminó dentro del plazo, que vencía el { $due }
term-missed =
    { $days ->
        [one] terminó un día después del plazo, que vencía el { $due }
       *[other] terminó { $days } días después del plazo, que vencía el { $due }
    }
term-not-recorded = no consta el plazo, así que no sé si está atrasado
start-not-recorded = no consta el inicio, así que no sé si está atrasado
progress = avance del { $done } % al { $date }
progress-behind = avance del { $done } % al { $date }, por debajo del { $planned } % previsto
progress-on-plan = avance del { $done } % al { $date }, con { $planned } % previsto
policy = Póliza { $policy }
policy-covers = garantiza: { $balance }
policy-until = hasta el { $date }
policy-lapsed = venció el { $date }
assigned = Certificado { $number } cedido a
interest-on = Intereses por mora del certificado { $number }
interest-note = calculados al { $date }; se pagó { $paid }
interest-no-rate = se desconocen, porque a la tabla le falta la tasa de algunos días
fiscal-year = Ejercicio { $year }
opening-unknown = Lo que se desconoce no se sabía al incorporar la obra, y estas cifras no lo incluyen. Se puede indicar con una corrección de ese paso.
all-contracts = Todos los contratos en { $currency }
running = en ejecución
terminated-on = rescindido el { $date }
provisionally-received-on = recepción provisoria del { $date }
finally-received-on = recepción definitiva del { $date }
extended-by =
    { $days ->
        [one] un día más de plazo
       *[other] { $days } días más de plazo
    }
earlier-steps = Pasos anteriores, que «govexe verify» lista completos: { $count }.
act-of = acto del { $date }
unattested = firmado por fuera del sistema
step-note = { $act }; registrado el { $anchored }; firmó { $signers }; asiento { $tx }
despite-warning = pese a una advertencia, porque { $reason }

## Reminders

reminder = Recordatorio: { $project } · { $title }
remind-certificate = El certificado { $number } del contrato { $contract } venció el { $due }, y se adeuda { $owed }.
remind-warranty = La garantía del contrato { $contract } termina el { $ends }. Corresponde la recepción definitiva.
remind-surety = La póliza { $policy } del contrato { $contract }, por { $amount }, rige sólo hasta el { $expires }. Registrá su renovación o su devolución.
remind-suspension = La obra está suspendida desde el { $since }. Corresponde reiniciarla o anularla.

## El vigía

flag = Alerta: { $name }
flag-about = { $project } · { $title } · { $step }, { $stage }.
flag-of-draft = todavía en borrador
flag-on-chain = asiento { $tx }
flag-advisory = { $why } Es un motivo para mirar. No prueba nada ni detiene nada.
flag-split = posible desdoblamiento
why-split = Una compra puede partirse para evitar la licitación.
flag-near-cap = modificaciones al borde del tope
seen-near-cap = Las modificaciones del contrato { $contract } suman { $total } sobre { $value }, apenas dentro del tope del { $cap } %.
why-near-cap = Una modificación puede medirse por el tope y no por la necesidad.
flag-paid-early = pago anterior al contrato
seen-paid-early = Un pago de { $amount } es del { $paid }, y el contrato { $contract } es del { $signed }.
why-paid-early = El contratista pudo haberse elegido antes de la adjudicación.
flag-precedent = adjudicación muy por encima de los antecedentes
seen-precedent = Lo adjudicado es el { $share } % del presupuesto oficial. En las últimas { $count } adjudicaciones la mediana fue el { $usual } %, y más del { $fence } % es inusual.
why-precedent = El precio puede estar inflado, o el presupuesto desactualizado.
flag-off-hours = firma fuera de horario
seen-off-hours = { $who } firmó el { $date } a las { $time }, fuera del horario de { $opens } a { $closes }.
seen-day-off = { $who } firmó el { $date } a las { $time }, que no es un día hábil.
why-off-hours = Otra persona puede tener la clave, o el paso pudo apurarse para evitar su revisión.
flag-other-supplier = el contratista difiere entre documentos
seen-other-supplier = El contrato { $contract } figura con identificaciones tributarias distintas: { $each }.
supplier-per = { $id } ({ $source })
as-awarded = según la adjudicación
why-other-supplier = El dinero puede ir a quien no ganó el contrato.
flag-signature = documento sin firma confiable
why-signature = El documento firmado es el acto legal, y este paso se apoyaría en uno que no consta que lo sea.
seen-r003 =
    { $days ->
        [one] La licitación { $tender } dio a lo sumo un día para ofertar, y el mínimo es { $least }.
       *[other] La licitación { $tender } dio a lo sumo { $days } días para ofertar, y el mínimo es { $least }.
    }
seen-r018 = La licitación { $tender } tuvo una sola oferta.
seen-r024 = En la licitación { $tender } la segunda oferta supera a la ganadora por apenas { $score }.
seen-r025 = El oferente { $who }, que se presentó a { $tender }, se presenta mucho y gana el { $score } de las veces.
seen-r028 = En la licitación { $tender } oferentes distintos cotizaron el mismo precio.
seen-r030 = En la licitación { $tender } la oferta ganadora llegó después del cierre, { $deadline }.
seen-r035 = En la licitación { $tender } se desestimó a todos los oferentes menos al ganador.
seen-r036 = En la licitación { $tender } se desestimó la oferta más baja.
seen-r038 = Al oferente { $who }, que se presentó a { $tender }, le desestimaron el { $score } de sus ofertas.
seen-r038-buyer = { $who }, que convocó a { $tender }, desestimó el { $score } de las ofertas que recibió.
seen-r048 = El proveedor { $who }, que participó en { $tender }, ganó en { $score } rubros distintos.
seen-r058 = En la licitación { $tender } la segunda oferta supera a la ganadora por { $score }.
seen-norm = Entre los { $count } casos que publica el sistema, la mediana es { $usual } y lo inusual empieza en { $fence }.
seen-bids = Ofertas ({ $count }): { $each }.
bid = { $who }, { $price }
bid-disqualified = { $who }, { $price }, desestimada
no-price = sin precio publicado

## Auditors' questions

help-audit = Auditoría: "¿quién firmó el certificado 7?", "¿cuánto se adeuda?", "¿qué se firmó pese a una alerta?", "¿qué licitaciones tuvieron un solo oferente?", "¿este archivo se tuvo a la vista?".
unclear-question = No entendí la pregunta, o no tengo una consulta que la responda, y no hice nada. «govexe export» entrega todos los datos.
how-to-verify = Para no depender de mi palabra: «govexe verify { $id }» controla cada firma y cada paso contra el registro público, y «govexe replay { $id }» vuelve a ejecutar lo que hice.
how-to-export = Para llevarte los datos: «govexe export xlsx» da una planilla, y «govexe export pack { $id }» el legajo completo, que se verifica sin conexión.
all-projects = Todas las obras
which-certificate = Pasos que registran un certificado { $number }: { $count }. Repetí la pregunta con el número de la obra y el del paso; «historial» los numera.
unread-words = No tuve en cuenta "{ $words }", que no nombra ninguna obra.
unread-figure = No sé a qué se refiere "{ $words }", y no respondo sin tenerlo en cuenta. Nombrá la obra por su número, y la fecha como en "al 31/12/2026".
projects-with = Obras en las que figura { $number }:
which-file = No puedo saberlo sin el archivo. Repetí la pregunta con el archivo adjunto, o con su SHA-256.
cite = paso { $step }, { $kind }, registrado el { $anchored }, asiento { $tx }
entry = asiento { $tx }
through-entry = según los registros hasta el asiento { $tx }
more-rows = Y { $count } más. Nombrá una obra, o usá "govexe export".
found-flags = Alertas sobre esta obra: { $count }.
raised-on = Emitida el
flag-withheld = El detalle está reservado para tu rol.
earlier-flags =
    { $count ->
        [one] Y una anterior.
       *[other] Y { $count } anteriores.
    }
query-status = el estado de una obra
query-history = el historial de una obra
query-pending = lo que espera tu firma
query-flags = las alertas sobre una obra
query-splits = posibles desdoblamientos
query-single_bids = las licitaciones con un solo oferente
query-overrides = lo firmado pese a una advertencia
query-readings = de dónde salió cada dato
query-evidence = si un archivo se tuvo a la vista
query-signatures = la validez de una firma digital
unknown-steps = Pasos firmados fuera de este sistema: { $count }. No sé qué dicen, así que la respuesta puede estar incompleta.
withheld = reservado para tu rol
reason-withheld = El fundamento está reservado para tu rol, o ya no se conserva.
despite-withheld = pese a una advertencia; el fundamento está reservado para tu rol
found-contracts = Contratos: { $count }.
balance = contrato { $contract }: certificado { $certified }, pagado { $paid }, adeudado { $owed }
totals-leave-out =
    { $count ->
        [one] Estos totales no incluyen los saldos de apertura que se desconocen, de al menos un contrato.
       *[other] Estos totales no incluyen los saldos de apertura que se desconocen, de al menos { $count } contratos.
    }
found-steps = Pasos encontrados: { $count }.
name-unknown = nombre desconocido
was-seated = figuraba en el registro con ese rol cuando se asentó el paso
was-not-seated = NO figuraba en el registro con ese rol cuando se asentó el paso
term = mandato de { $from } a { $until }: { $verdict }
term-unknown = no conozco las fechas de su mandato
in-office = en funciones el día del acto y el del asiento
in-office-later = en funciones el día del asiento, y NO el del acto
out-of-office = NO estaba en funciones el día del asiento
registry-then = registro del asiento { $tx }, que identifica los actos de designación como { $hash }
found-amended = Contratos modificados en más del { $percent } %, a valores básicos y sin redeterminaciones: { $count }.
amended-by = contrato { $contract }: { $share }, { $amended } sobre { $contracted }; aparte, { $redetermined } de redeterminaciones
no-threshold = No puedo saberlo: las reglas no fijan un tope de contratación con el cual comparar. Quien opera el sistema puede agregarlo.
found-splits = Adjudicaciones que parecen un desdoblamiento, según el tope vigente en cada fecha: { $count }. Es un indicio, no una prueba.
found-single = Licitaciones con un solo oferente: { $count }. Con otra cantidad: { $others }.
bidders-unknown = Licitaciones cuya cantidad de oferentes se desconoce: { $count }.
system-answer = respuesta del sistema { $hash }
found-overrides = Pasos firmados pese a una advertencia: { $count }.
found-readings = Datos leídos por un modelo de IA: { $model }. Leídos por un patrón fijo: { $pattern }. De un sistema: { $system }. Declarados por una persona: { $person }. De un paso anterior o del calendario: { $other }.
read-by-model = leído por el modelo de IA { $model } en la p. { $page } del documento { $hash }
read-by-pattern = leído por un patrón en la p. { $page } del documento { $hash }
confirmed-by = confirmado por { $who }
not-confirmed = sin confirmación aparte
item-in = ítem { $item } en { $project }
is-evidence = Sí: este mismo archivo, byte por byte, se tuvo a la vista en:
other-evidence = No para { $step }. Este mismo archivo se tuvo a la vista en:
not-evidence = No: ningún paso tuvo este archivo a la vista. Una copia escaneada o guardada de nuevo es otro archivo.
cannot-examine = No puedo saberlo: { $why }
valid-when-signed = Sí: está tal como se firmó, y cada certificado era válido al momento de firmar, haya vencido después o no.
signature-invalid = No: la firma no es válida. { $why }
signature-untrusted = Está tal como se firmó, pero no puedo dar fe de la firma. { $why }

## Preguntas con palabras propias

question-taken = Lo entendí así: { $query }.
question-found = { $subject }: { $count }.
question-found-in = { $subject }: { $count }. Obras: { $works }.
question-groups = Grupos por { $column }: { $count }.
question-total = { $column }, en total
question-mean = { $column }, en promedio
question-cell = { $column }: { $value }
question-unrecorded = (sin dato)
question-more = Y { $count } más, que los totales ya incluyen. Pedime «en Excel» para tener la lista entera.
question-aside = No tomé en cuenta «{ $words }».
question-unknown = No sé qué significa aquí «{ $words }»: no es una obra, un lugar, un organismo, un contratista ni un dato que yo conozca. Como puede cambiar la respuesta, no contesto sin eso. ¿A qué te referís?
question-so-far = El resto lo entendí así: { $query }. Si con eso alcanza, pedime «el detalle».
question-what-i-know = Puedo listar y sumar obras, contratos, certificados, pagos y pólizas, por período, contratista, organismo, lugar o situación.
question-period-of-what = ¿Qué querés saber de ese período: lo adjudicado, lo certificado, lo pagado, o qué obras empezaron o vencen?
question-how-much-of-what = ¿Cuánto de qué: lo contratado, lo certificado, lo pagado o lo adeudado?
question-too-many = Son demasiadas preguntas en una. ¿Me las pedís por separado, o «por mes»?
question-workbook = La planilla
question-which-document = ¿De qué paso querés el documento? Nombrá la obra y el paso, como «el PDF del certificado 3».
question-documents = Documentos del paso { $step }: { $count }.
question-documents-withheld = Los documentos del paso { $step } están reservados a quienes lo firman y a los órganos de control.
reminded-by = { $name } te recuerda que esto espera tu firma:
reminded = Se lo recordé a { $role }. Borradores que esperan su firma: { $count }.
reminded-nobody = No le recordé nada a nadie, porque no encuentro un borrador que espere esa firma.
question-drafts-limits = No puedo elegir borradores por fecha ni por monto, y miro solo los primeros { $most }.
no-such-drafts = Ningún borrador de esos espera firmas.
question-unknown-of-drafts = No sé qué querés decir con «{ $words }»: solo sé qué borradores esperan firmas, y de quién. ¿Te sirve eso?
question-which-ones = ¿A cuáles te referís? No tengo una pregunta anterior en este hilo.
question-why = Solo conozco el motivo que se registró con un paso, como una suspensión o una prórroga. ¿De qué paso querés saberlo?
no-step-covers = Ningún paso cubre eso, así que no registré nada y nada frena los pagos todavía.
why-red = Cada línea dice qué pide el control y qué encontró. Un control en rojo no se salva con un motivo: corregí el dato o el documento y pedí el paso de nuevo.
why-yellow = Cada línea dice qué pide el control y qué encontró. Podés corregir el dato, o seguir con un motivo que verán los firmantes y los auditores.
no-failed-check = Ningún control de eso falló en este hilo en la última hora. Estos son los pasos que siguieron pese a uno.
model-says = Según un modelo de IA: { $words }
model-declined = Un modelo de IA no encontró cómo responder eso con los registros. No hice nada.
query-person = algo que debe ver una persona
query-drafts = los borradores que esperan firmas
query-briefing = lo que necesita atención
query-failed_checks = por qué falló un control
query-how = cómo se pide un paso
briefing = Lo que necesita atención · { $date }
briefing-empty = Nada necesita atención: no hay deuda, atrasos, garantías por vencer ni borradores.
briefing-payable = Certificados por pagar: { $count }.
briefing-overdue = Certificados vencidos: { $count }.
briefing-uncertified = Contratos en ejecución sin certificado desde que empezó el mes pasado: { $count }.
briefing-late = Obras atrasadas: { $count }.
briefing-lapsing = Garantías vencidas o por vencer: { $count }.
briefing-drafts = Borradores que esperan firmas: { $count }.
briefing-many-drafts = Muchos borradores esperan firmas. Los primeros { $count } esperan a:
question-which-work = Eso lo respondo para una obra o para todas. ¿De qué obra, y de qué paso?
