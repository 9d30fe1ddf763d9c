## Conversation

help = Leo los documentos, hago los controles y preparo cada paso. Firman ustedes: yo no puedo.
help-propose = Proponer un paso: «pasá la ER-2026-0142 a licitación», «cargá el certificado de la ER-2026-0142», «suspendé la ER-2026-0142 porque …». Adjuntá los documentos, o los pido.
help-create = Empezar una obra: «dá de alta "Hospital de Viale"», con el decreto adjunto.
help-facts = Indicar datos: «contrato A-12, monto $ 1.250.000,00, fecha 05/03/2026». Separá varios contratos con punto y coma.
help-ask = Consultar: «estado», «historial», «cuentas … al 31/12/2026», «buscar …», «mis pendientes».
help-refuse = Devolver un borrador: «rechazo la ER-2026-0142 porque …». Para hablar con alguien: «necesito una persona».
help-steps = Pasos: { $steps }.
propose-noun = proponé { $noun }
unclear = No entendí el pedido, y no hice nada. Escribí «ayuda» para ver ejemplos.
how-to-ask = No preparé nada, porque no parece un pedido. Para registrar ese paso ({ $step }), escribí «{ $command }» y el número de una obra.
one-at-a-time = No preparé nada: cada paso lleva sus documentos y sus firmas. Pedilos de a uno, con el número de la obra: { $commands }.
negated = Entendido: no preparo nada.
acknowledged = Anotado. Un mensaje nunca vale como firma; «mis pendientes» muestra lo que espera la tuya.
cannot-sign = No puedo firmar por nadie: no tengo la clave de ninguna autoridad.
person-called = Le avisé a quien opera el servicio, con tu mensaje.
asks-for-person = { $who } pide hablar con una persona: { $text }
or-cancel = Para dejarlo, escribí «cancelar».
cancelled = Dejé el pedido. No cambió nada.
nothing-to-cancel = No hay ninguna pregunta abierta. Para retirar un borrador: «rechazo la ER-2026-0142 porque …».
unanswered = Dejé el pedido, porque mi pregunta quedó sin respuesta. Podés volver a hacerlo.
replaced = Dejé el pedido anterior, que estaba incompleto.
nothing-changed = No se preparó ni cambió nada.

## Failures

unavailable = No pude terminar, porque un servicio no responde. No se perdió nada: probá de nuevo en unos minutos. Ya avisé a quien opera el sistema.
broken = No pude terminar, por una falla del sistema. Ya avisé a quien lo opera.
denied-no-mandate = No figurás con un mandato vigente. Pedile a quien opera el sistema que lo revise.
denied-observer = Tu rol puede consultar, pero no proponer ni retirar pasos.
denied-index-behind = Mi copia del registro público está atrasada, y no trabajo con datos viejos. Probá de nuevo en unos minutos.
denied-component = El comité no tiene aprobada esta versión del agente. Ya avisé a quien opera el sistema; después, repetí el pedido.
denied-grant-ended = El pedido es demasiado viejo para seguir. Hacelo de nuevo.
denied-not-shared = Las reglas de uso de datos no permiten esa consulta. Ya avisé a quien opera el sistema.
request-failed = Falló un pedido de { $who }: { $detail }
system-down = No pude consultar { $system }: { $detail }

## Finding the project and the step

name-the-project = ¿De qué obra se trata? Decime su número, como ER-2026-0142; «buscar» y parte del nombre lo encuentra.
no-projects = Todavía no hay obras.
no-such-project = No encontré ninguna obra con «{ $subject }».
which-project = Hay varias obras. Repetí el pedido con el número de una:
illegal-create = Una obra nueva no puede empezar con { $step }.
illegal-active = { $project } está en la etapa { $stage }, donde sus reglas no permiten ese paso ({ $step }).
already-there = { $project } ya está en la etapa { $stage }. Nombrá el paso que querés registrar.
illegal-suspended = { $project } está suspendida en la etapa { $stage }, así que no admite ese paso ({ $step }).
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
state = Necesito que me indiques: { $facts }.
example-code = { $field }, como «{ $word } A-12»
example-text = { $field }, como «{ $word } "…"»
example-number = { $field }, como «{ $word } 7»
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
advisory-summary = Resumen de un modelo de IA, solo orientativo: { $summary }
about-file = { $file }: { $detail }
pages-unread = No leí { $count } de las páginas escaneadas de { $file }: son demasiadas.
not-signed = No tiene firma digital.
signature-holds = Está tal como se firmó.
revocation-not-checked = No se controló la revocación.
time-only-claimed = La hora de firma es la que declara quien firmó.
unattested-steps = Pasos firmados por fuera del sistema: { $count }. No conozco sus montos, así que las cuentas pueden estar incompletas.
fact-missing = Falta el dato { $field }.
unknown-contract = La obra no tiene un contrato { $contract }. Tiene: { $known }.
other-currency = El contrato { $contract } es en { $expected }, y hay un monto en { $found }.
how-to-correct = Decime qué paso o certificado corregir y el valor correcto: «corregí la ER-2026-0142 certificado 4 monto 12480000 porque …». «historial» numera los pasos.
nothing-to-correct = La obra no tiene ese paso. «historial» los numera.
which-item = Hay { $count } ítems posibles. Repetí el pedido agregando el contrato, o el paso y el ítem.
cannot-correct = El paso { $step } ({ $kind }) no tiene el dato { $field }.

## Drafts

draft = Borrador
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
to-be-signed-by = Deben firmar: { $signers }.
no-signer = Nadie puede firmar hoy por { $role }: no hay suficientes titulares en funciones. Avisá a quien opera el sistema.
no-signer-for-amount = Nadie puede firmar este monto por { $role }: no hay suficientes titulares en funciones con ese límite. Avisá a quien opera el sistema.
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
submission-delayed = { $project } tiene todas sus firmas, pero todavía no pude enviarlo. Sigo intentando; las firmas se conservan.
refused = { $who } devolvió el borrador: { $reason }
expired = el borrador venció sin todas sus firmas. Se puede volver a proponer.
overtaken = una suspensión o anulación pasa primero. Retiré el borrador, y lo controlo de nuevo en su turno.
signer-lapsed = el mandato de un firmante ya no lo cubre. Preparo un borrador nuevo, que hay que firmar.
stale-registry = cambiaron las autoridades habilitadas, y las firmas dadas ya no valen. Preparo un borrador nuevo.
stale-network = cambió una condición técnica de la red, y las firmas dadas ya no valen. Preparo un borrador nuevo, con el mismo contenido.
stale-project = la obra cambió mientras tanto. Vuelvo a controlar el paso.
how-to-refuse = Para devolver un borrador necesito la obra y el motivo: «rechazo la ER-2026-0142 porque …».
no-draft = { $project } no tiene ningún borrador a la firma.
refusal-recorded = Retiré el borrador de { $project }. Tu motivo queda registrado.
refusal-not-yours = Sólo puede devolverlo quien lo propuso o un titular de un rol que lo firma.
refusal-too-late = Ya tiene todas las firmas y fue enviado. Si tiene un error, proponé una corrección.

## Answers

latest-projects = Últimas obras:
projects-found = Obras:
how-to-search = Decime qué buscar: un número de obra, parte del nombre, un expediente, un contrato o un CUIT.
found-in-system = En { $system }:
contract-number = contrato { $contract }
not-published = monto no publicado
and-more = Y { $count } más. Agregá palabras para acotar.
pending = Esperan tu firma:
nothing-pending = No hay nada esperando tu firma.
awaiting = espera la firma de { $signers }.
being-entered = firmado, en camino al registro público.
queue-behind = Pedidos en espera detrás: { $count }.
stage = Etapa
expediente = Expediente
tender = Procedimiento
budget = Presupuesto oficial
status-active = en curso
status-suspended = suspendida
status-closed = cerrada
status-annulled = anulada
continued-by = Continúa como { $successor }.
contracted = Contratado
amended = Modificaciones
redetermined = Redeterminaciones
certified = Certificado
paid = Pagado
owed = Adeudado
retained = Fondo de reparo
advance_outstanding = Anticipo sin descontar
deducted = Multas y deducciones
as-of = Al { $date }, según la fecha de cada acto.
no-contracts = No hay contratos registrados.
contract-heading = Contrato { $contract }: { $state }
all-contracts = Todos los contratos en { $currency }
running = en ejecución
terminated-on = rescindido el { $date }
provisionally-received-on = recepción provisoria del { $date }
finally-received-on = recepción definitiva del { $date }
extended-by = { $days } días más de plazo
earlier-steps = Pasos anteriores, que «govexe verify» lista completos: { $count }.
act-of = acto del { $date }
unattested = firmado por fuera del sistema
step-note = { $act }; registrado el { $anchored }; firmó { $signers }; asiento { $tx }
despite-warning = pese a una advertencia, porque { $reason }

## Reminders

reminder = Recordatorio: { $project } · { $title }
remind-certificate = El certificado { $number } del contrato { $contract } venció el { $due }, y se adeuda { $owed }.
remind-warranty = La garantía del contrato { $contract } termina el { $ends }. Corresponde la recepción definitiva.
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
flag-single-bid = oferta única (R018)
seen-single-bid = El procedimiento { $tender } recibió una sola oferta.
why-single-bid = Pudo haberse apartado a otros oferentes.
flag-short-period = plazo corto para ofertar (R003)
seen-short-period = El procedimiento { $tender } se publicó el { $date } y se adjudicó { $days } días después: hubo menos de { $least } días para ofertar.
why-short-period = Un plazo corto favorece a quien lo supo de antemano.

## Auditors' questions

help-audit = Auditoría: "¿quién firmó el certificado 7?", "¿cuánto se adeuda?", "¿qué se firmó pese a una alerta?", "¿qué licitaciones tuvieron un solo oferente?", "¿este archivo se tuvo a la vista?".
all-projects = Todas las obras
unread-words = No tuve en cuenta "{ $words }", que no nombra ninguna obra.
unread-figure = No sé a qué se refiere "{ $words }", y no respondo sin tenerlo en cuenta. Nombrá la obra por su número, y la fecha como en "al 31/12/2026".
which-file = No puedo saberlo sin el archivo. Repetí la pregunta con el archivo adjunto, o con su SHA-256.
cite = paso { $step }, { $kind }, registrado el { $anchored }, asiento { $tx }
entry = asiento { $tx }
through-entry = según los registros hasta el asiento { $tx }
more-rows = Y { $count } más. Nombrá una obra, o usá "govexe export".
unknown-steps = Pasos firmados fuera de este sistema: { $count }. No sé qué dicen, así que la respuesta puede estar incompleta.
withheld = reservado para tu rol
reason-withheld = El fundamento está reservado para tu rol, o ya no se conserva.
despite-withheld = pese a una advertencia; el fundamento está reservado para tu rol
found-projects = Obras encontradas: { $count }.
found-contracts = Contratos: { $count }.
balance = contrato { $contract }: certificado { $certified }, pagado { $paid }, adeudado { $owed }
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
project-held = { $project } está retenida: sus registros no coinciden con el libro público. No se puede preparar ningún paso hasta que quien opera el sistema la libere.
