import type { Language } from "./language.ts";

export const romanian: Language = {
  phrases: {
    negation: "nu e, nu este, nu sunt, nu am, nu a, nu se, nu mai, niciun, nicio, nimic, fără",
  },
  chat: {
    self: "i-am",
    you: "tău, tale, îți, dumneavoastră, te rog, vă rog",
    user: "utilizator*",
    thirdParty: "vânzător*, furnizor*, curier*, magazin*, băncii, medicul*, clientul*, am sunat",
    answered: "am răspuns, explicat, recomandat",
    told: "anunțat*, întrebat, am spus, cerut",
    sent: "trimis*, atașat*, partajat*, livrat*, oferit",
    waiting: "aștept, în așteptare*",
    answer: "răspuns*, rezumat*, rezultat*",
    message: "întrebare*, mesajul, confirmare*",
    acknowledgement: "sigur, desigur, am înțeles, în regulă, mulțumesc, bună întrebare",
    promise: "o să, voi verifica, voi căuta, voi trimite",
    working: `o clipă, o secundă, imediat, verific, caut, mă uit, mă ocup, lucrez, pornesc,
      până acum, în curs, revin`,
    request: "spune-mi, dacă vrei, dacă doriți",
    done: "gata, finalizat*, rezolvat*, cu succes",
    closing: "nimic altceva, nicio altă",
    memo: "notă internă",
    earlier: "deja, mai sus",
    recap: "pe scurt, în concluzie, adică",
    correction: "scuze, îmi pare rău, corecție, corectură, de fapt, am greșit, în loc de",
    aside: "însă, totuși, de asemenea, apropo, atenție, nu uita, s-a schimbat, amânat*",
    failure: "eșuat*, eroare, nu am putut, nu am reușit, din păcate, respins*, anulat*",
    figure: "azi, astăzi, mâine, luni, marți, miercuri, joi, vineri, sâmbătă, duminică",
    common: "și, în, cu, pe, pentru, despre, că, fost, sunt, fișier*",
  },
};
