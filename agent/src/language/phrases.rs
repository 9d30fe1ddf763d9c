//! The small words of both languages. Those that name a step come from the configuration.

use super::tokens::Phrases;

pub const BECAUSE: Phrases = Phrases(
    "porque, xq, pq, ya que, dado que, debido a, motivo, fundamento",
    "because, due to, reason",
);
/// These begin a reason and are part of it.
pub const CAUSE: Phrases = Phrases("por falta de, a raiz de, a causa de", "for lack of");

pub const NEGATION: Phrases = Phrases(
    "no, nunca, jamas, ni, tampoco, nadie",
    "not, don't, dont, never, shouldn't, can't, cant, cannot, won't, wont, didn't, didnt, isn't, \
     hasn't, haven't, doesn't, mustn't, nobody",
);
/// These deny only what follows them.
pub const AVOIDANCE: Phrases =
    Phrases("sin, evita*, nada de, en vez de, en lugar de", "avoid, without, hold off, instead of");
pub const CONDITION: Phrases = Phrases(
    "si, cuando, apenas, en cuanto, una vez, en caso, salvo que, a menos que, quizas, capaz, \
     tal vez, habria, deberia*, conviene, convendria, pensaba*, pensando, supongamos, suponiendo, \
     siempre que, previa, previo, hasta que",
    "if, when, once, unless, in case, as soon as, whether, maybe, perhaps, should, might, suppose, \
     thinking, considering, provided, subject to, as long as",
);
/// An order with one of these may not be for now, not for all of the step, or not their own.
pub const RESERVATION: Phrases = Phrases(
    "manana, despues de, mas tarde, mas adelante, que viene, proxim*, lunes, martes, miercoles, \
     jueves, viernes, menos, salvo, excepto, solo, solamente, mitad, parcial*, o, pero, prueba, \
     dijo, dijeron, dice, dicen, pidio, pide, piden, quiere, quieren, segun, seria, ejemplo",
    "tomorrow, after, later, next, monday, tuesday, wednesday, thursday, friday, except, only, \
     half, partial*, or, but, test, said, says, told, asked, wants, example",
);
pub const SECOND_THOUGHTS: Phrases = Phrases(
    "mejor no, no mejor, mejor espera*, no espera*, olvidalo, mentira, era broma, es broma, es joda",
    "never mind, scratch that, no wait, actually no, on second thought*, just kidding",
);

/// These make a question of any clause that they open.
pub const ASKING: Phrases = Phrases(
    "quien*, cual*, cuanto*, cuanta*, donde, se puede, puedo, podemos, como hago, como se, \
     que necesito, que hace falta, que pasa, sabes, decime, mostrame, pasame, mandame, dame, \
     contame, explicame, me explicas, me decis, quiero saber, necesito saber, quisiera saber, quiero ver, necesito ver, \
     fijate, informe, indique, remita, sirvase, solicito informe, detalle, liste, enumere, \
     identifique, digame",
    "what, what's, whats, how, how's, hows, why, who, which, where, can i, can we, could we, may i, \
     is it, is there, do we, do i, did, does, tell me, show, send me, give me, list, explain, check",
);
/// These do so only at the start of a message.
pub const ASKING_FIRST: Phrases =
    Phrases("que, como, cuando, por que, hubo", "is, are, was, were, has, have we, when did, any");
pub const POLITE: Phrases =
    Phrases("podes, podrias, podras, puede usted", "can you, could you, would you, will you");
pub const HOW: Phrases = Phrases(
    "como, puede, puedo, podemos, podria*, necesito, necesita*, hace falta, hago, hay que, tengo que, \
     tiene que, debo, corresponde, que pasa, que es, quien firma, que documentos, piden, requisitos, obligatori*",
    "how, can, could, may, need*, must, have to, what happens, what is a, what is an, who signs, allowed",
);

pub const PROPOSE: Phrases = Phrases(
    "propone, proponer, propongo, carga, cargar, cargue, carguen, carguemos, registra, registrar, \
     registre, registremos, anota, anotar, asenta, asentar, ingresa, ingresar, subi, pasa, pasar, \
     pase, pasemos, hace, hacer, haga, hagamos, prepara, preparar, prepare, arma, armar, genera, \
     generar, tramita, tramitar, avanza, avanzar, vamos a, dales",
    "propose, record, register, draft, prepare, enter, log, advance, move",
);
/// All that may come before an order in its clause. After anything else it may be hearsay.
pub const LEAD_INS: &str = "che dale bueno ok listo hola buenas buen buenos dia dias tardes por favor \
     porfa ya ahora entonces y hay que quiero queremos necesito necesitamos tenemos vamos a urgente \
     si! gracias thanks yo esto asi luego despues please pls okay so now then and hi hello let's lets i we want need to would \
     like i'd go ahead kindly yes";
/// What may stand between a verb and its object.
pub const LINKS: &str = "el la los las lo un una al de del este esta nuevo nueva otro otra obra obras \
     proyecto ya por favor dias corridos habiles mas days more the a an this new another of for on project work works please";
/// After one of these, an English verb was a noun.
pub const COPULAS: &str = "is was has will seems looks to of";
/// Words that name no project.
pub const FILLERS: &str = "che el la los las lo de del en un una por favor para me mi mis obra obras \
     proyecto proyectos contrato y a al con que se ya es esta este esto eso esa ese hola buen dia \
     buenas dale decime mostrame pasame mandame dame quiero necesito ver saber cual como tiene hay \
     actual completo completa hoy ahora ahi aca va te porfa gracias borrador \
     the of for an my please project projects file contract is are about on in to with and what \
     what's whats show tell give send i we it this that hi hello current full there any draft";
pub const HANDING_OVER: Phrases = Phrases(
    "ahi va, aca va, aca esta, aca tenes, ahi tenes, te mando, te paso, te adjunto, adjunto, va, van",
    "here is, here's, here are, attached, attaching",
);

pub const CHANGE: Phrases = Phrases(
    "cambia, cambiar, modifica, pone, agrega, agregar, suma, usa, actualiza, reemplaza, reemplazar, \
     en realidad, perdon",
    "change, set, make it, make the, add, use, update, replace, swap, actually, sorry",
);
pub const REPLACE: Phrases =
    Phrases("cambia, cambiar, reemplaza, reemplazar, usa", "change, replace, swap, use");

/// A correction with one of these says that its step never took place.
pub const NEVER_HAPPENED: Phrases = Phrases(
    "sin efecto, nunca ocurrio, nunca existio, no existio",
    "never happened, did not happen, never took place",
);
