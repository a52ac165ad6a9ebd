<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<resources>
  <string name="take">Prendre une photo</string>
  <string name="pick">Choisir une photo</string>
  <string name="hint">Photographiez une feuille en plein jour. Remplissez l\'image avec elle, sans bouger.</string>
  <string name="chosen_crop">Culture : %s</string>
  <string name="any_crop">Toutes</string>
  <string name="crop_and_condition">%1$s : %2$s</string>
  <string name="photo">Votre dernière photo</string>
  <string name="sureness">Certitude : %s</string>
  <string name="runners_up">Ce pourrait aussi être :</string>
  <string name="photos_used">Photos utilisables : %1$d sur %2$d</string>
  <string name="no_answer">Pas de réponse</string>
  <string name="unreviewed">Aucun agronome n\'a relu ces conseils. Consultez un conseiller avant de traiter.</string>
  <string name="more">Pour une réponse plus sûre, ajoutez une autre feuille de la même plante.</string>
  <string name="take_more">Prendre une autre feuille</string>
  <string name="pick_more">Choisir une autre feuille</string>
  <string name="history">Historique</string>
  <string name="benchmark">Test de vitesse</string>
  <string name="footer">Les photos restent sur ce téléphone. Une réponse peut être fausse. Traduction automatique.</string>
  <string name="empty">Il n\'y a encore rien.</string>
  <string name="share">Partager en CSV</string>
  <string name="delete">Supprimer</string>
  <string name="delete_all">Tout supprimer</string>
  <string name="delete_one">Supprimer cette entrée ?</string>
  <string name="delete_every">Supprimer tout l\'historique ?</string>
  <string name="again">Relancer</string>
  <string name="times">Médiane : %1$.2f ms\n95e centile : %2$.2f ms\nUn fil. Autotest réussi.</string>
  <string name="working">En cours…</string>
  <string name="problem_model">Le modèle a échoué à son autotest sur ce téléphone ; l\'application ne répond donc pas. Réinstallez-la ou prévenez qui vous l\'a fournie.</string>
  <string name="problem_photo">Cette photo est illisible. Essayez-en une autre ou libérez de la place.</string>
  <string name="problem_storage">Enregistrement impossible. Libérez de la place sur le téléphone.</string>
  <string name="problem_no_app">Ce téléphone n\'a pas d\'application pour cela. Essayez l\'autre bouton.</string>
  <string name="why_dark">La photo est trop sombre. Prenez-la en plein jour.</string>
  <string name="why_blank">La photo ne montre presque rien. Remplissez l\'image avec une feuille.</string>
  <string name="why_blurred">La photo est floue. Ne bougez pas et touchez la feuille pour la mise au point.</string>
  <string name="why_no_leaf">Cela ne ressemble pas à une feuille connue de l\'application. Remplissez l\'image avec une feuille.</string>
  <string name="why_other_crop">Cela ne ressemble pas à la culture choisie. Vérifiez la culture ou approchez-vous d\'une feuille.</string>
  <string name="why_one_class">L\'application ne connaît qu\'un état de cette culture et ne distingue pas une plante malade d\'une plante saine. Consultez un conseiller.</string>
  <string name="why_mixed">Les feuilles donnent des réponses différentes. Photographiez-les séparément, la plus atteinte d\'abord.</string>
  <string name="why_unsure">L\'application n\'est pas assez sûre. Approchez-vous d\'une feuille aux signes nets, sur un fond uni.</string>
</resources>
