-- AlterTable
ALTER TABLE "proposals" ADD COLUMN     "viaAdministrator" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "resets" (
    "metalakeId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "resets_pkey" PRIMARY KEY ("metalakeId","userId")
);

-- AddForeignKey
ALTER TABLE "resets" ADD CONSTRAINT "resets_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- An open proposal may have been sent with a token that the administrator made.
UPDATE proposals p SET "viaAdministrator" = true WHERE status = 'open' AND EXISTS (
  SELECT FROM tokens t
  WHERE (t."metalakeId", t."userId") = (p."metalakeId", p."proposerId") AND t."createdBy" = 'admin' AND NOT t."asAdministrator"
);
