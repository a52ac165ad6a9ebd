<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<resources>
  <string name="take">Piga picha</string>
  <string name="pick">Chagua picha</string>
  <string name="hint">Piga picha ya jani moja mchana. Lijaze picha nzima, na usitikisike.</string>
  <string name="chosen_crop">Zao: %s</string>
  <string name="any_crop">Lolote</string>
  <string name="crop_and_condition">%1$s: %2$s</string>
  <string name="photo">Picha yako ya mwisho</string>
  <string name="sureness">Uhakika: %s</string>
  <string name="runners_up">Inaweza pia kuwa:</string>
  <string name="photos_used">Picha zilizotumika: %1$d kati ya %2$d</string>
  <string name="no_answer">Hakuna jibu</string>
  <string name="unreviewed">Ushauri huu haujakaguliwa na mtaalamu wa kilimo. Muulize afisa ugani kabla ya kunyunyizia dawa.</string>
  <string name="more">Kwa jibu la uhakika zaidi, ongeza jani lingine la mmea uleule.</string>
  <string name="take_more">Piga jani lingine</string>
  <string name="pick_more">Chagua jani lingine</string>
  <string name="history">Historia</string>
  <string name="benchmark">Kipimo cha kasi</string>
  <string name="footer">Picha zinabaki kwenye simu hii. Jibu linaweza kuwa si sahihi. Imetafsiriwa na mashine.</string>
  <string name="empty">Bado hakuna kitu.</string>
  <string name="share">Tuma kama CSV</string>
  <string name="delete">Futa</string>
  <string name="delete_all">Futa zote</string>
  <string name="delete_one">Ufute rekodi hii?</string>
  <string name="delete_every">Ufute historia yote?</string>
  <string name="again">Rudia</string>
  <string name="times">Muda wa kati: %1$.2f ms\nAsilimia ya 95: %2$.2f ms\nUzi mmoja. Ukaguzi umefaulu.</string>
  <string name="working">Inafanya kazi…</string>
  <string name="problem_model">Modeli imeshindwa ukaguzi kwenye simu hii, kwa hiyo programu haitoi majibu. Isakinishe upya au mwambie aliyekupa.</string>
  <string name="problem_photo">Picha hiyo haisomeki. Jaribu nyingine au ongeza nafasi kwenye simu.</string>
  <string name="problem_storage">Imeshindwa kuhifadhi. Ongeza nafasi kwenye simu.</string>
  <string name="problem_no_app">Simu hii haina programu ya hilo. Jaribu kitufe kingine.</string>
  <string name="why_dark">Picha ina giza mno. Ipige mchana.</string>
  <string name="why_blank">Picha haionyeshi kitu. Jaza picha kwa jani moja.</string>
  <string name="why_blurred">Picha haiko wazi. Usitikisike, na gusa jani ili kamera ilenge.</string>
  <string name="why_no_leaf">Hili halifanani na jani ambalo programu inalijua. Jaza picha kwa jani moja.</string>
  <string name="why_other_crop">Hili halifanani na zao ulilochagua. Angalia zao, au sogea karibu na jani moja.</string>
  <string name="why_one_class">Programu inajua hali moja tu ya zao hili, kwa hiyo haitofautishi mmea mgonjwa na mzima. Muulize afisa ugani.</string>
  <string name="why_mixed">Majani yanatoa majibu tofauti. Piga kila moja peke yake, ukianza na lililoathirika zaidi.</string>
  <string name="why_unsure">Programu haina uhakika wa kutosha. Sogea karibu na jani moja lenye dalili wazi, juu ya sehemu tupu.</string>
</resources>
