//! Fictional documents. Dates are day first, and amounts in cents.

pub const TAX_ID: &str = "30-71234567-1";

pub fn pesos(cents: i64) -> String {
    format!("$ {},{:02}", cents / 100, cents % 100)
}

pub fn act(date: &str) -> String {
    act_saying(date, "Apruébase lo actuado.")
}

/// Its number is made of its year, month and day.
pub fn act_saying(date: &str, article: &str) -> String {
    let [day, month, year] = date.split('/').collect::<Vec<_>>()[..] else { panic!("{date}") };
    format!(
        "DOCUMENTO FICTICIO\nRESOLUCIÓN\nNúmero: RESOL-{year}-{month}{day}-E-GER-FICT\nParaná, {date}\n\
         LA MINISTRA RESUELVE:\nARTÍCULO 1°.- {article}\nARTÍCULO 2°.- Comuníquese.\n"
    )
}

pub fn contract(number: &str, date: &str, cents: i64) -> String {
    format!(
        "DOCUMENTO FICTICIO\nCONTRATO DE OBRA PÚBLICA\nContrato N°: {number}\nContratista: Ficticia S.A.\n\
         CUIT del contratista: {TAX_ID}\nMonto del contrato: {}\nFecha: {date}\n",
        pesos(cents)
    )
}

pub fn certificate(
    contract: &str,
    number: i64,
    date: &str,
    [gross, retention, recovery]: [i64; 3],
) -> String {
    let [gross, retention, recovery] = [gross, retention, recovery].map(pesos);
    format!(
        "DOCUMENTO FICTICIO\nCERTIFICADO DE OBRA N° {number}\nContrato N°: {contract}\nFecha: {date}\n\
         Monto bruto: {gross}\nFondo de reparo (5%): {retention}\nDescuento de anticipo: {recovery}\n"
    )
}

pub fn invoice(number: &str, contract: &str, certificate: i64, date: &str, cents: i64) -> String {
    format!(
        "DOCUMENTO FICTICIO\nFACTURA B N° {number}\nFecha de emisión: {date}\nCUIT del proveedor: {TAX_ID}\n\
         Contrato N°: {contract}\nCertificado N° {certificate}\nImporte total: {}\n",
        pesos(cents)
    )
}

pub fn order(number: i64, contract: &str, date: &str, cents: i64) -> String {
    format!(
        "DOCUMENTO FICTICIO\nORDEN DE PAGO N° 2023-{number:06}\nFecha: {date}\nContrato N°: {contract}\n\
         Importe a pagar: {}\n",
        pesos(cents)
    )
}

pub fn reception(which: &str, contract: &str, date: &str) -> String {
    format!(
        "DOCUMENTO FICTICIO\nACTA DE RECEPCIÓN {which}\nContrato N°: {contract}\nFecha: {date}\n"
    )
}
