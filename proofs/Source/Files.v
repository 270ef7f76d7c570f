(** What a function of a file sees of the definitions before it. *)
From Rung.Source Require Export Rules.

Definition is_private (d : string * definition) : bool := match snd d with Function f => is_static f | _ => true end.

(** No name is defined twice, and all tables come before the first function that is not static. *)
Fixpoint tidy (ds : definitions) : bool :=
  match ds with
  | [] => true
  | (x, d) :: earlier =>
      (if lookup x earlier then false else true) && (if d then forallb is_private earlier else true) && tidy earlier
  end.

Definition part_of (ds earlier : definitions) : Prop := exists later, ds = later ++ earlier.

Lemma lookup_splits {A} name (d : A) ds earlier : lookup name ds = Some (d, earlier) ->
  exists later, ds = later ++ (name, d) :: earlier.
Proof.
  induction ds as [| [x e] ds IH]; [easy |]. cbn [lookup]. destruct (String.eqb_spec name x) as [-> |].
  - intros [= -> ->]. now exists [].
  - intros [later ->]%IH. now exists ((x, e) :: later).
Qed.

Lemma lookup_listed {A} name (d : A) ds earlier : lookup name ds = Some (d, earlier) -> In name (map fst ds).
Proof. intros [later ->]%lookup_splits. rewrite map_app. apply in_elt. Qed.

Lemma part_of_earlier all ds name d earlier : part_of all ds -> lookup name ds = Some (d, earlier) -> part_of all earlier.
Proof. intros [later ->] [between ->]%lookup_splits. exists (later ++ between ++ [(name, d)]). now rewrite <- !app_assoc. Qed.

Lemma part_of_lookup all ds name found : tidy all = true -> part_of all ds -> lookup name ds = Some found ->
  lookup name all = Some found.
Proof.
  intros Htidy [later ->] Hname. induction later as [| [x d] later IH]; [easy |]. cbn [app tidy lookup] in *.
  apply andb_prop in Htidy as [[Hnew _]%andb_prop Hrest%IH].
  destruct (String.eqb_spec name x) as [<- |]; [now rewrite Hrest in Hnew | easy].
Qed.

Lemma part_of_tables (P : string * meaning -> Prop) all ds : part_of all ds -> forall visible data,
  tables all = Some (visible, data) -> Forall P visible -> exists seen some, tables ds = Some (seen, some) /\ Forall P seen.
Proof.
  intros [later ->]. induction later as [| [x [w n initial | f]] later IH]; cbn [app tables]; [eauto | | exact IH].
  destruct (tables (later ++ ds)) as [[others before] |]; [| easy]. destruct initial_bytes; [| easy].
  intros visible data [= <- _] Hothers%Forall_inv_tail. eauto.
Qed.

Lemma sees_all_tables ds name f earlier : tidy ds = true -> lookup name ds = Some (Function f, earlier) ->
  is_static f = false -> tables earlier = tables ds.
Proof.
  intros Htidy [later ->]%lookup_splits Hpublic. induction later as [| [x d] later IH]; [easy |]. cbn [app tidy] in Htidy.
  apply andb_prop in Htidy as [[_ Hprivate]%andb_prop Hrest%IH]. destruct d; [exfalso | exact Hrest].
  rewrite forallb_app in Hprivate. cbn [forallb] in Hprivate. unfold is_private at 2 in Hprivate. cbn [snd] in Hprivate.
  now rewrite Hpublic, andb_false_r in Hprivate.
Qed.
